"""Scoring terms that put each row in one cell, by looking up the cells' log probabilities."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, starts_of
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.base import Estimate, Scorer

_STRIP_COLUMNS = 64
# Neighbouring terms share one table of sums while it stays this small.
_SHARED_TABLE_CELLS = 8192


class _Strip(NamedTuple):
    """``strides @ codes + offsets`` gives the rows of `table` to add up."""

    columns: slice
    strides: NDArray[np.floating]
    offsets: NDArray[np.floating]
    table: Floats


class CellLookup(Estimate):
    # For each term: cells by classes, after a first row of zeros for the missing.
    _logs: list[Floats]

    @abstractmethod
    def codes(self, table: Table, notes: Notes) -> list[Ints]:
        """For each term, each row's cell; -1 if it has none."""

    @cached_property
    def _strips(self) -> list[_Strip]:
        return [self._strip(c) for c in parallel.slices(len(self._logs), _STRIP_COLUMNS)]

    def _strip(self, columns: slice) -> _Strip:
        logs, weights = self._logs[columns], self.context.weights
        logs = logs if weights is None else list(map(np.multiply, logs, weights[columns]))
        # Each is classes by cells for now, as NumPy is slow along a short last axis.
        tables: list[Floats] = []
        strides = np.zeros((len(logs), len(logs)))
        for j, own in enumerate(logs):
            if tables and tables[-1].size * len(own) <= _SHARED_TABLE_CELLS:
                strides[len(tables) - 1, j] = tables[-1].shape[1]
                sums = np.add(own.T[:, :, None], tables[-1][:, None], order="C")
                tables[-1] = sums.reshape(len(sums), -1)
            else:
                strides[len(tables), j] = 1
                tables.append(own.T)
        strides = strides[: len(tables)]
        *starts, size = accumulate([own.shape[1] for own in tables], initial=0)
        table = np.empty((size, len(tables[0])))
        np.concatenate(tables, axis=1, out=table.T)
        # Single precision is quicker, and exact for whole numbers this small.
        kind = np.float32 if len(table) < 1 << 24 else np.float64
        offsets = (starts + strides.sum(axis=1))[:, None]
        return _Strip(columns, strides.astype(kind), offsets.astype(kind), table)

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        codes, strips = self.codes(table, notes), self._strips

        def look_up(strip: _Strip, rows: slice) -> Floats:
            cells = [x[rows] for x in codes[strip.columns]]
            found = strip.strides @ np.array(cells, strip.strides.dtype)
            found += strip.offsets
            sums: Floats = strip.table.take(found.astype(np.intp), axis=0).sum(axis=0)
            return sums

        def score(rows: slice) -> Floats:
            return reduce(np.add, (look_up(strip, rows) for strip in strips)).T

        width = max(len(strip.strides) for strip in strips) * len(self.context.classes)
        return Scorer(score, max(256, 2 * parallel.BLOCK_CELLS // width), table.n_rows * len(codes))

    def evidence(self, table: Table, notes: Notes) -> Callable[[slice], Floats]:
        codes, logs = self.codes(table, notes), np.concatenate(self._logs).T.copy()
        firsts = starts_of(np.array(list(map(len, self._logs))))[:-1, None] + 1

        def of_rows(rows: slice) -> Floats:
            cells = np.array([own[rows] for own in codes], np.intp)
            cells += firsts
            found: Floats = logs.take(cells, axis=1)
            return found.swapaxes(0, 1)

        return of_rows

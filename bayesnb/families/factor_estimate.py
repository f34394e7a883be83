"""Probability tables of factors, and scoring by looking them up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, where
from bayesnb.core.errors import Notes, show
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate, Parameters, Scorer
from bayesnb.families.left_out import less
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import NO_EVIDENCE, POOLED, UNSEEN, empty_cell, log_cells
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import Tally

_STRIP_COLUMNS = 64
# Neighbouring factors share one table of sums while it stays this small.
_SHARED_TABLE_CELLS = 8192


class _Strip(NamedTuple):
    """``strides @ codes + offsets`` gives the rows of `table` to add up."""

    columns: slice
    strides: NDArray[np.floating]
    offsets: NDArray[np.floating]
    table: Floats


class FactorEstimate(Estimate):
    def __init__(self, tally: Tally, context: Context, added: Sequence[Floats]) -> None:
        """`added` is each factor's smoothing, a value for each level."""
        super().__init__(context)
        self._tally, self._added = tally, added
        # All factors lie side by side, each after an empty cell that stands for the missing.
        sizes = np.array([len(extra) + 1 for extra in added])
        starts, gap = sizes.cumsum() - sizes, np.zeros((len(context.classes), 1))
        counts = np.concatenate([x for own in tally.counts for x in (gap, own)], axis=1)
        extra = np.concatenate([x for own in added for x in (gap[0], own)])
        absent = np.add.reduceat(counts, starts, axis=1) == 0
        if has_absent := np.count_nonzero(absent):
            counts = np.where(absent.repeat(sizes, axis=1), counts.sum(axis=0), counts)
        totals = np.add.reduceat(counts, starts, axis=1).repeat(sizes, axis=1)
        shares = (counts + extra) / (totals + np.add.reduceat(extra, starts).repeat(sizes))
        shares[:, starts] = 1
        logs, unseen = log_cells(shares, totals, context)
        logs, spans = logs.T.copy(), list(pairwise([*starts.tolist(), len(extra)]))
        self._probabilities = [shares[:, start + 1 : stop] for start, stop in spans]
        self._unseen = [unseen[start + 1 : stop] for start, stop in spans]
        # Levels by classes, after a first row of zeros for the missing.
        self._logs = [logs[start:stop] for start, stop in spans]
        self._borrowed = absent
        if has_absent:
            blank = absent.all(axis=0)
            self._borrowed = absent & context.present[:, None] & ~blank
            context.note_columns(NO_EVIDENCE, blank)
            context.note_cells(POOLED, self._borrowed)

    def codes(self, table: Table, notes: Notes) -> list[Ints]:
        """Each row's position among the training levels, -1 if missing or unknown."""
        names = self.context.names
        columns = zip(table.factors(names), names, self._tally.levels, self._unseen, strict=True)
        return [matched_codes(*column, notes) for column in columns]

    @cached_property
    def _strips(self) -> list[_Strip]:
        return [self._strip(c) for c in parallel.slices(len(self._logs), _STRIP_COLUMNS)]

    def _strip(self, columns: slice) -> _Strip:
        logs, weights = self._logs[columns], self.context.weights
        logs = logs if weights is None else list(map(np.multiply, logs, weights[columns]))
        tables: list[Floats] = []
        strides = np.zeros((len(logs), len(logs)))
        for j, own in enumerate(logs):
            if tables and tables[-1].size * len(own) <= _SHARED_TABLE_CELLS:
                strides[len(tables) - 1, j] = len(tables[-1])
                tables[-1] = (own[:, None] + tables[-1]).reshape(-1, own.shape[1])
            else:
                strides[len(tables), j] = 1
                tables.append(own)
        strides = strides[: len(tables)]
        starts, table = np.cumsum([0, *map(len, tables[:-1])]), np.concatenate(tables)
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
        pairs = list(zip(self._logs, self.codes(table, notes), strict=True))
        return lambda rows: np.array(
            [logs.T.take(codes[rows].astype(np.intp) + 1, axis=1) for logs, codes in pairs]
        )

    def held_out(self, table: Table, groups: Groups) -> Floats:
        changes = np.zeros((groups.n_classes, table.n_rows))
        for j, every in enumerate(self.codes(table, Notes())):
            (rows,) = (every >= 0).nonzero()
            codes, own, weights = (
                every[rows].astype(np.intp),
                groups.codes[rows],
                groups.row_weights()[rows],
            )
            counts, levels = self._tally.counts[j], self._tally.levels[j]
            pooled = counts.sum(axis=0)
            # A level that this row alone has is unseen, unless it is both declared and smoothed.
            lost = (pooled[codes] == weights) & (
                (self._added[j][codes] == 0) | (levels.origin != "declared")
            )
            name, labels = show(self.context.names[j]), levels.labels
            self.context.notes.add(UNSEEN, *(f"{show(labels[i])} in {name}" for i in codes[lost]))
            changes[:, rows[lost]] -= self._logs[j][codes[lost] + 1].T
            rows, codes, own, weights = rows[~lost], codes[~lost], own[~lost], weights[~lost]
            affected: list[tuple[Ints | int, Floats, Any]]
            affected = [(own, counts[own, codes], counts.sum(axis=1)[own])]
            affected += [(k, pooled[codes], pooled.sum()) for k in where(self._borrowed[:, j])]
            for k, cell, total in affected:
                cell, total = less(cell, weights), less(total, weights)
                share = (cell + self._added[j][codes]) / (total + self._added[j].sum())
                logs = np.log(np.where(share == 0, empty_cell(total, self.context), share))
                changes[k, rows] += np.where(total > 0, logs, np.nan) - self._logs[j][codes + 1, k]
        return changes

    def parameters(self, j: int) -> Parameters:
        levels = self._tally.levels[j].index(self.context.names[j])
        return Parameters(self._probabilities[j], levels, True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        widths = list(map(len, self._added))
        rows = counted(np.column_stack([counts.sum(axis=1) for counts in self._tally.counts]))
        trials = (rows + [added.sum() for added in self._added]).repeat(widths, axis=1)
        every = of_share(np.hstack(self._probabilities), trials, level)
        return np.split(every, np.cumsum(widths)[:-1], axis=2)

    def picture(self, j: int) -> Picture:
        return Bars(self.table(j), ordered=self._tally.levels[j].ordered)

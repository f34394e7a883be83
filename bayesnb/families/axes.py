"""Numbers and factors as the axes of one space: a number has one, a factor one for each level."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import accumulate

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.levels import Levels
from bayesnb.data.table import Table
from bayesnb.summaries.scatter import width


class Axes:
    def __init__(
        self,
        table: Table,
        names: Sequence[Hashable],
        levels: tuple[Levels | None, ...],
        codes: Sequence[Ints],
    ) -> None:
        """`codes` has an array for each factor, in order; `levels` is None for a number."""
        self.levels = levels
        self._starts = np.array([0, *accumulate(map(width, levels))])
        self.width = int(self._starts[-1])
        self.block_rows = max(parallel.BLOCK_CELLS // max(self.width, 4), 1024)
        self._numeric = [j for j, own in enumerate(levels) if own is None]
        numeric = tuple([names[j] for j in self._numeric])
        self._numbers = table.numbers(numeric) if numeric else None
        factors = [j for j, own in enumerate(levels) if own is not None]
        self._codes, self._n_rows = dict(zip(factors, codes, strict=True)), table.n_rows

    @classmethod
    def of_training(cls, table: Table, names: Sequence[Hashable]) -> Axes:
        kinds = table.kinds(names)
        labelled = [name for name, kind in zip(names, kinds, strict=True) if kind != "number"]
        factors = dict(zip(labelled, table.factors(labelled), strict=True))
        levels = tuple(factors[name].levels if name in factors else None for name in names)
        return cls(table, names, levels, [factor.codes for factor in factors.values()])

    def read(self, rows: slice) -> tuple[Floats, Mask | None]:
        """Axes by rows, and where they are missing if anywhere."""
        block = None if self._numbers is None else self._numbers.read(rows)
        if block is not None and not self._codes:
            return block.values, block.missing
        values = np.empty((self.width, len(range(self._n_rows)[rows])))
        if block is not None:
            values[self._starts[self._numeric]] = block.values
        for j, codes in self._codes.items():
            indicators = values[self._starts[j] : self._starts[j + 1]]
            indicators[:] = np.arange(len(indicators))[:, None] == codes[rows]
            indicators[:, codes[rows] < 0] = np.nan
        missing = np.isnan(values)
        levelless = (np.diff(self._starts) == 0).any()
        return values, missing | levelless if levelless or missing.any() else None

    def seen(self, missing: Mask) -> Floats:
        """How many cells of each column are not missing."""
        counts = np.append((~missing).sum(axis=1), 0)[self._starts[:-1]]
        seen: Floats = np.where(np.diff(self._starts) > 0, counts, 0.0)
        return seen

"""How often each class falls in each of some cells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather
from bayesnb.summaries.tally import Tally


@dataclass(frozen=True)
class CellCounts(Summary):
    """Classes by cells that were fixed beforehand, and the weight of the rows `outside` them.

    If there is a `tally`, its one factor's levels are the cells, and more rows may add to them.
    """

    counts: Floats
    outside: Floats
    tally: Tally | None = None

    @property
    def cells(self) -> Floats:
        return self.counts if self.tally is None else self.tally.counts[0]

    def merge(self, other: CellCounts) -> CellCounts:
        tally = self.tally and other.tally and self.tally.merge(other.tally)
        return CellCounts(self.counts + other.counts, self.outside + other.outside, tally)

    def arranged(self, classes: Ints, columns: Ints) -> CellCounts:
        counts = gather(self.counts, classes, np.arange(self.counts.shape[1]))
        tally = self.tally and self.tally.arranged(classes, columns)
        return CellCounts(counts, gather(self.outside, classes), tally)

    def observed(self) -> Floats:
        """Of the first column alone; any other has a term of its own to say."""
        return np.array([self.cells.sum()])

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return bool(
            self.outside.shape == self.counts.shape[:1] == (n_classes,)
            and min(self.counts.min(initial=0), self.outside.min()) >= 0
            and (self.tally is None or self.tally.is_sound(n_classes, n_columns))
        )

    def factors(self) -> Mapping[int, Levels]:
        return {} if self.tally is None else self.tally.factors()

    def level_totals(self, j: int) -> Floats:
        return self.cells.sum(axis=0)

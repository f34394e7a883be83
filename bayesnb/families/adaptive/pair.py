"""What two predictors say together, beyond what each says alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.counted import (
    CellEstimate,
    Counted,
    CountedEstimate,
    bounded,
    class_shares,
)
from bayesnb.families.base import Context
from bayesnb.families.pictures import Side
from bayesnb.summaries.cell_counts import CellCounts

_MARGIN_PULL = 2


@dataclass(frozen=True)
class pair(Counted):
    """Each cell's counts are shrunk, by `pull` rows, towards what its two margins predict."""

    first: Cells
    second: Cells
    pull: float

    @property
    def n_cells(self) -> int:
        return self.first.size * self.second.size

    @property
    def cuts(self) -> Sequence[Cells]:
        return self.first, self.second

    def locate(self, codes: Ints | Sequence[Ints]) -> Ints:
        first, second = codes
        known = (first < self.first.size) & (second < self.second.size)
        return np.where(known, first * self.second.size + second, self.n_cells)

    def from_margins(self, counts: Floats, removed: Floats | float) -> tuple[Floats, Floats]:
        """Each class's probability in each cell were the two independent within classes.

        In the first table the class has lost the weight `removed` from that cell.
        """
        added = _MARGIN_PULL * class_shares(counts)
        grid = counts.reshape(len(counts), self.first.size, self.second.size)
        first = grid.sum(axis=2).repeat(self.second.size, axis=1) + added
        second = np.tile(grid.sum(axis=1), self.first.size) + added
        totals = counts.sum(axis=1, keepdims=True) + added
        whole = first * second / totals
        less = (first - removed) * (second - removed) / (totals - removed)
        return less / (whole.sum(axis=0) - whole + less), whole / whole.sum(axis=0)

    def excess(self, counts: Floats, expected: Floats) -> Floats:
        """The log of the shrunken shares over the `expected` ones, but for a constant a cell."""
        return np.log1p(counts / (self.pull * expected))

    def estimate(self, summary: CellCounts, context: Context) -> CellEstimate:
        return _PairEstimate(self, summary.counts[context.present] / self.unit, context)


class _PairEstimate(CountedEstimate):
    family: pair

    def __init__(self, family: pair, counts: Floats, context: Context) -> None:
        self.family = family
        excess = family.excess(counts, family.from_margins(counts, 0)[1])
        super().__init__(context, counts, bounded(excess))

    def sides(self) -> list[Side]:
        first, second = self.context.names
        return [self.family.first.side(first), self.family.second.side(second)]

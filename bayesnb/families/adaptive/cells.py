"""A column cut into a few cells: a number's intervals, or some of a factor's levels."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Ints
from bayesnb.data.columns import Factor
from bayesnb.data.intervals import edges_passed, interval_levels
from bayesnb.data.table import Table
from bayesnb.families.pictures import MISSING, Side, cell_label

# Edges lie a hair above the middle of a gap, and five digits hide that.
_DIGITS = 5


@dataclass(frozen=True)
class Cells:
    """A cell for each of `labels` or, without any, each interval that the inner `edges` make.

    If `missing`, a last cell holds the missing values. What is in no cell has the code `size`.
    """

    edges: tuple[float, ...] = ()
    labels: tuple[Hashable, ...] = ()
    missing: bool = False

    def __post_init__(self) -> None:
        if (self.edges and self.labels) or not all(a < b for a, b in pairwise(self.edges)):
            raise ValueError("Cells have either labels, or edges in rising order.")

    @property
    def size(self) -> int:
        return (len(self.labels) or len(self.edges) + 1) + self.missing

    def lookup(self, factor: Factor) -> Ints:
        """The code of each of the factor's levels, and then that of a missing value."""
        codes = np.full(len(factor.levels) + 1, self.size, np.int16)
        codes[factor.levels.positions(self.labels)] = np.arange(len(self.labels))
        codes[-1] = self.size - self.missing
        return codes

    def side(self, name: Hashable) -> Side:
        edges = None if self.labels else np.array([-np.inf, *self.edges, np.inf])
        labels = self.labels if edges is None else interval_levels(edges, True, _DIGITS).labels
        return Side(name, [*map(cell_label, labels), *[MISSING] * self.missing], edges)


def cell_reader(
    table: Table, names: Sequence[Hashable], cells: Sequence[Cells]
) -> Callable[[slice], Ints]:
    """For a block of rows, their codes: columns by rows."""
    numeric = [j for j, own in enumerate(cells) if not own.labels]
    labelled = [j for j, own in enumerate(cells) if own.labels]
    numbers = table.numbers([names[j] for j in numeric])
    factors = table.factors([names[j] for j in labelled]) if labelled else []
    lookups = [cells[j].lookup(factor) for j, factor in zip(labelled, factors, strict=True)]

    edges = [np.array(cells[j].edges) for j in numeric]

    def read(rows: slice) -> Ints:
        n_rows = len(range(table.n_rows)[rows])
        codes = np.empty((len(cells), n_rows), np.int16)
        for strip in parallel.slices(len(numeric), parallel.BLOCK_CELLS // max(n_rows, 1) or 1):
            block = numbers.read(rows, strip)
            for i, (j, own) in enumerate(zip(numeric[strip], edges[strip], strict=True)):
                codes[j] = edges_passed(block.values[i], own)
                if block.missing is not None:
                    codes[j, block.missing[i]] = len(own) + 1
        for j, factor, lookup in zip(labelled, factors, lookups, strict=True):
            lookup.take(factor.codes[rows], out=codes[j], mode="wrap")
        return codes

    return read

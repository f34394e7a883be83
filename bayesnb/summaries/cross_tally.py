"""How often each level of a factor occurs beside each level of another, in each class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather


@dataclass(frozen=True)
class CrossTally(Summary):
    """For each pair, classes by the parent's levels by the child's, each after one for missing.

    Its columns are the children, and then their parents.
    """

    children: tuple[Levels, ...]
    parents: tuple[Levels, ...]
    counts: tuple[Floats, ...]

    def merge(self, other: CrossTally) -> CrossTally:
        children = tuple(map(Levels.union, self.children, other.children))
        parents = tuple(map(Levels.union, self.parents, other.parents))
        sides = enumerate(zip(children, parents, strict=True))
        counts = tuple(self._on(j, *levels) + other._on(j, *levels) for j, levels in sides)
        return CrossTally(children, parents, counts)

    def _on(self, j: int, child: Levels, parent: Levels) -> Floats:
        sides, counts = [(self.parents[j], parent), (self.children[j], child)], self.counts[j]
        if all(own.labels == wanted.labels for own, wanted in sides):
            return counts
        found = (own.exact_positions(wanted.labels) for own, wanted in sides)
        places = (np.concatenate([[0], np.where(at < 0, -1, at + 1)]) for at in found)
        return gather(counts, np.arange(len(counts)), *places)

    def arranged(self, classes: Ints, columns: Ints) -> CrossTally:
        """The columns are fixed by the terms; only classes move."""
        counts = tuple(gather(x, classes, *map(np.arange, x.shape[1:])) for x in self.counts)
        return CrossTally(self.children, self.parents, counts)

    def column(self, j: int) -> CrossTally:
        return CrossTally(*(field[j : j + 1] for field in vars(self).values()))

    @classmethod
    def side_by_side(cls, strips: Sequence[CrossTally]) -> CrossTally:
        fields = zip(*(vars(strip).values() for strip in strips), strict=True)
        return cls(*(tuple(chain(*field)) for field in fields))

    def observed(self) -> Floats:
        children = [x[:, :, 1:].sum() for x in self.counts]
        return np.array(children + [x[:, 1:].sum() for x in self.counts])

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return n_columns == 2 * len(self.counts) and all(
            counts.shape == (n_classes, len(set(parent.labels)) + 1, len(set(child.labels)) + 1)
            and counts.min() >= 0
            for child, parent, counts in zip(self.children, self.parents, self.counts, strict=True)
        )

    def factors(self) -> Mapping[int, Levels]:
        return dict(enumerate(self.children))

    def level_totals(self, j: int) -> Floats:
        return self.counts[j][:, :, 1:].sum(axis=(0, 1))

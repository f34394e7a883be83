"""How often each level of a factor occurs beside each level of another, in each class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather


@dataclass(frozen=True)
class CrossTally(Summary):
    """`counts` is classes by the parent's levels by the child's, each after one for missing."""

    child: Levels
    parent: Levels
    counts: Floats

    def merge(self, other: CrossTally) -> CrossTally:
        child, parent = self.child.union(other.child), self.parent.union(other.parent)
        return CrossTally(child, parent, self._on(child, parent) + other._on(child, parent))

    def _on(self, child: Levels, parent: Levels) -> Floats:
        if (child.labels, parent.labels) == (self.child.labels, self.parent.labels):
            return self.counts
        found = self.parent.exact_positions(parent.labels), self.child.exact_positions(child.labels)
        places = (np.concatenate([[0], np.where(at < 0, -1, at + 1)]) for at in found)
        return gather(self.counts, np.arange(len(self.counts)), *places)

    def arranged(self, classes: Ints, columns: Ints) -> CrossTally:
        """The two columns are fixed by the term; only classes move."""
        counts = gather(self.counts, classes, *map(np.arange, self.counts.shape[1:]))
        return CrossTally(self.child, self.parent, counts)

    def observed(self) -> Floats:
        return np.array([self.counts[:, :, 1:].sum(), self.counts[:, 1:].sum()])

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        shape = n_classes, len(set(self.parent.labels)) + 1, len(set(self.child.labels)) + 1
        return n_columns == 2 and self.counts.shape == shape and bool(self.counts.min() >= 0)

    def factors(self) -> Mapping[int, Levels]:
        return {0: self.child}

    def level_totals(self, j: int) -> Floats:
        return self.counts[:, :, 1:].sum(axis=(0, 1))

"""The values themselves, from which bins take their edges."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.summaries.base import Summary
from bayesnb.summaries.points import Points

NO_POINTS = Points(np.zeros(0))


@dataclass(frozen=True)
class Values(Summary):
    """For each column the points of each class, or one set for all. A merge keeps a sketch."""

    by_class: bool
    columns: tuple[tuple[Points, ...], ...]

    def merge(self, other: Values) -> Values:
        def merged(own: tuple[Points, ...], others: tuple[Points, ...]) -> tuple[Points, ...]:
            joined = list(map(Points.joined, zip(own, others, strict=True)))
            total = sum(points.total() for points in joined)
            return tuple(points.sketch(points.total() / (total or 1)) for points in joined)

        return Values(self.by_class, tuple(map(merged, self.columns, other.columns)))

    def arranged(self, classes: Ints, columns: Ints) -> Values:
        sets = classes if self.by_class else [0]
        picked = (
            tuple(NO_POINTS if min(j, k) < 0 else self.columns[j][k] for k in sets) for j in columns
        )
        return Values(self.by_class, tuple(picked))

    def observed(self) -> Floats:
        return np.array([sum(points.total() for points in column) for column in self.columns])

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        """No file holds one: it lasts only until the edges are known."""
        return False

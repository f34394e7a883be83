"""The points behind kernel densities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.summaries.base import Summary
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points

_MOST_PIECES = 64


def _gathered(pieces: Sequence[Points]) -> tuple[Points, ...]:
    """In two pieces at most: values without weights stay so, as they sort several times faster."""
    plain = [x for x in pieces if x.weights is None and len(x.values)]
    weighted = [x for x in pieces if x.weights is not None]
    if len(plain) > 1:
        plain = [Points(np.concatenate([x.values for x in plain]))]
    return *plain, *([Points.joined(weighted)] if len(weighted) > 1 else weighted)


@dataclass(frozen=True)
class Sample:
    """One class's values of one column.

    While rows are still coming, `bandwidth` is None, and `pending` has those not yet sorted in.
    Once it is set, `points` is all of them in order; 0 means that they have no spread to give one.
    `resolution` is the width of the widest cell whose points were ever replaced by their mean.
    """

    points: Points
    bandwidth: float | None
    resolution: float = 0.0
    pending: tuple[Points, ...] = ()

    def __len__(self) -> int:
        return len(self.points.values) + sum([len(piece.values) for piece in self.pending])

    def merge(self, other: Sample) -> Sample:
        if not len(self) or not len(other):
            return self if len(self) else other
        pending = *self.pending, *other.pending, *[other.points] * bool(len(other.points))
        pending = _gathered(pending) if len(pending) > _MOST_PIECES else pending
        return Sample(self.points, None, max(self.resolution, other.resolution), pending)

    def runs(self) -> tuple[Points, ...]:
        """All its points in one sorted run or two."""
        return tuple([x.sorted() for x in _gathered((self.points, *self.pending))])

    def is_sound(self) -> bool:
        values, masses = self.points.values, self.points.masses()
        if values.ndim != 1 or values.shape != masses.shape or (masses <= 0).any():
            return False
        if self.pending or not self.resolution >= 0:
            return False
        return self.bandwidth is None or (self.bandwidth >= 0 and bool((np.diff(values) > 0).all()))


NO_SAMPLE = Sample(Points(np.zeros(0)), 0.0)


@dataclass(frozen=True)
class Samples(Summary):
    """Exact moments, and a sample for each column and, within it, each class."""

    moments: Moments
    columns: tuple[tuple[Sample, ...], ...]

    def merge(self, other: Samples) -> Samples:
        pairs = zip(self.columns, other.columns, strict=True)
        columns = tuple(tuple(map(Sample.merge, *pair)) for pair in pairs)
        return Samples(self.moments.merge(other.moments), columns)

    def arranged(self, classes: Ints, columns: Ints) -> Samples:
        picked = tuple(
            tuple(NO_SAMPLE if min(j, k) < 0 else self.columns[j][k] for k in classes)
            for j in columns
        )
        return Samples(self.moments.arranged(classes, columns), picked)

    def column(self, j: int) -> Samples:
        return Samples(self.moments.column(j), self.columns[j : j + 1])

    @classmethod
    def side_by_side(cls, strips: Sequence[Samples]) -> Samples:
        columns = tuple(column for strip in strips for column in strip.columns)
        return cls(Moments.side_by_side([strip.moments for strip in strips]), columns)

    def observed(self) -> Floats:
        return self.moments.observed()

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return (
            self.moments.is_sound(n_classes, n_columns)
            and list(map(len, self.columns)) == [n_classes] * n_columns
            and all(sample.is_sound() for column in self.columns for sample in column)
        )

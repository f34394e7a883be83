"""The points behind kernel densities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.summaries.base import Summary
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points


@dataclass(frozen=True)
class Sample:
    """One class's values of one column.

    `bandwidth` is None while `points` is a heap of merged pieces. Once it is set, they are
    sorted and condensed for it; 0 means that the sample has no spread to give one.
    """

    points: Points
    bandwidth: float | None

    def merge(self, other: Sample) -> Sample:
        if not len(self.points) or not len(other.points):
            return self if len(self.points) else other
        return Sample(Points.joined([self.points, other.points]), None)

    def is_sound(self) -> bool:
        values, masses = self.points.values, self.points.masses()
        if values.ndim != 1 or values.shape != masses.shape or (masses <= 0).any():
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

    def observed(self) -> Floats:
        return self.moments.observed()

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return (
            self.moments.is_sound(n_classes, n_columns)
            and list(map(len, self.columns)) == [n_classes] * n_columns
            and all(sample.is_sound() for column in self.columns for sample in column)
        )

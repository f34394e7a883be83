"""`scale` and `cut`, which learn from the training data and apply that to any other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.formula.functions import Value, numbers
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points

State = tuple[float, ...]


@dataclass(frozen=True)
class Extent:
    """What either function needs to know of its argument; it merges across chunks."""

    moments: Moments
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats, weights: Floats | None) -> Extent:
        known = np.isfinite(values)
        if not known.any():
            return cls(Moments(*np.zeros((3, 1, 1))), np.inf, -np.inf)
        points = Points(values, weights)[known]
        moments = Moments(*np.reshape(points.moments(), (3, 1, 1)))
        return cls(moments, points.values.min(), points.values.max())

    def merge(self, other: Extent) -> Extent:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Extent(self.moments.merge(other.moments), low, high)

    def state(self, function: str) -> State:
        if function == "cut":
            return (float(self.low), float(self.high)) if self.low <= self.high else (0.0, 0.0)
        sd = float(np.sqrt(self.moments.variance().item()))
        return self.moments.mean.item(), sd if sd > 0 else 1.0


def scale(state: State, x: Value) -> Floats:
    mean, sd = state
    if not np.isfinite(state).all():
        raise ValueError("its values are too large to square; divide them by a power of ten")
    return (numbers(x) - mean) / sd


def cut(
    state: State,
    x: Value,
    breaks: Value,
    labels: Sequence[str] | None = None,
    right: bool = True,
    include_lowest: bool = False,
) -> Factor:
    listed = isinstance(breaks, list)
    count = len(breaks) - 1 if listed else breaks
    if not isinstance(count, int | float) or not count >= 2 - listed or count % 1:
        raise ValueError("cut() takes a whole number of bins, 2 or more, or c(...) of the breaks")
    limits.enforce(int(count), limits.BINS, "bins", "Ask for fewer.")
    if listed:
        edges = np.sort(np.array(breaks, dtype=np.float64))
        if not (np.diff(edges) > 0).all():
            raise ValueError("the breaks of cut() must differ")
    else:
        low, high = state
        edges = np.unique([-np.inf, *np.linspace(low, high, int(count) + 1)[1:-1], np.inf])
    values, inner = numbers(x), edges[1:-1]
    codes, levels = interval_codes(values, inner, bool(right)), interval_levels(edges, bool(right))
    open_end = edges[0 if right else -1]
    outside = (values < edges[0]) | (values > edges[-1])
    codes[outside if include_lowest else outside | (values == open_end)] = -1
    if labels is not None:
        if not isinstance(labels, list) or not len(labels) == len(set(labels)) == len(levels):
            raise ValueError(f"cut() needs {len(levels)} different labels, one for each bin")
        levels = Levels(tuple(labels), "declared")
    return Factor(codes, levels)


LEARNERS = {"scale": scale, "cut": cut}

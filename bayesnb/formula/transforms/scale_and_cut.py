"""`scale` and `cut`, which learn where the training values lie."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.formula.expression import Call, function_of
from bayesnb.formula.functions import Value, numbers
from bayesnb.formula.labels import switch
from bayesnb.formula.transforms.base import State, Transform, are_numbers
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points


@dataclass(frozen=True)
class Extent:
    """What `scale` and `cut` need to know of their argument."""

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


class Scale(Transform):
    """The state is the mean and the sd."""

    only_rescales = True

    def summarise(self, weights: Floats | None, /, x: Value) -> Extent:
        return Extent.of(numbers(x), weights)

    def state(self, summary: Extent) -> State:
        sd = float(np.sqrt(summary.moments.variance().item()))
        return summary.moments.mean.item(), sd if sd > 0 else 1.0

    def is_sound(self, state: State) -> bool:
        return are_numbers(state, 2) and state[1] > 0

    def apply(self, state: State, /, x: Value) -> Floats:
        mean, sd = state
        if not np.isfinite(state).all():
            raise ValueError("its values are too large to square; divide them by a power of ten")
        return (numbers(x) - float(mean)) / float(sd)


class Cut(Transform):
    """The state is the range, which listed breaks do not need."""

    def learns(self, call: Call) -> bool:
        return function_of(call.argument(1, "breaks")) not in ("c", ":", "seq")

    def summarise(self, weights: Floats | None, /, x: Value, *_: Any, **__: Any) -> Extent:
        return Extent.of(numbers(x), weights)

    def state(self, summary: Extent) -> State:
        low, high = float(summary.low), float(summary.high)
        return (low, high) if low <= high else (0.0, 0.0)

    def alike_without(self, x: Floats) -> Ints:
        extent = Extent.of(x, None)
        keys: Ints = (x == extent.low) + 2 * (x == extent.high)
        return keys

    def is_sound(self, state: State) -> bool:
        return are_numbers(state, 2) and state[0] <= state[1]

    def apply(
        self,
        state: State,
        /,
        x: Value,
        breaks: Value,
        labels: Value = None,
        right: Value = True,
        include_lowest: Value = False,
        *,
        dig_lab: Value = 3.0,
        ordered_result: Value = False,
    ) -> Value:
        edges, values = _edges(breaks, state), numbers(x)
        right, include_lowest = switch(right, "right"), switch(include_lowest, "include.lowest")
        codes = interval_codes(values, edges[1:-1], right)
        outside = (values < edges[0]) | (values > edges[-1])
        codes[outside if include_lowest else outside | (values == edges[0 if right else -1])] = -1
        if labels is False:
            return np.where(codes < 0, np.nan, codes + 1.0)
        if labels is None:
            levels = interval_levels(edges, right, min(max(int(dig_lab), 1), 17), include_lowest)
        else:
            labels = labels if isinstance(labels, list) else [labels]
            if not len(edges) - 1 == len(labels) == len(set(labels)):
                raise ValueError(f"cut() needs {len(edges) - 1} different labels, one for each bin")
            levels = Levels(tuple(labels), "declared")
        return Factor(codes, replace(levels, ordered=switch(ordered_result, "ordered_result")))


def _edges(breaks: Value, extent: State) -> Floats:
    listed = isinstance(breaks, list)
    count = len(breaks) - 1 if listed else breaks
    if not isinstance(count, int | float) or not count >= 2 - listed or count % 1:
        raise ValueError("cut() takes a whole number of bins, 2 or more, or c(...) of the breaks")
    limits.enforce(int(count), limits.BINS, "bins", "Ask for fewer.")
    if not listed:
        low, high = extent
        return np.unique([-np.inf, *np.linspace(low, high, int(count) + 1)[1:-1], np.inf])
    edges = np.sort(np.array(breaks, dtype=np.float64))
    if not (np.diff(edges) > 0).all():
        raise ValueError("the breaks of cut() must differ")
    return edges

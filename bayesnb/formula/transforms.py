"""Functions that learn from the training data, and apply that to any other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.formula.expression import Call, Node, walk
from bayesnb.formula.functions import Value, numbers
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points

# Numbers, text and tuples of those, so that a file can hold it.
State = tuple[Any, ...]


class Mergeable(Protocol):
    def merge(self, other: Any) -> Any:
        """The summary of the rows behind both."""


class Transform(ABC):
    """Rows give a summary, summaries merge and give a state, and the state gives values.

    `summarise` and `apply` take the call's own arguments after their first.
    """

    def learns(self, call: Call) -> bool:
        return True

    @abstractmethod
    def summarise(self, weights: Floats | None, /, *arguments: Any, **keywords: Any) -> Mergeable:
        """What there is to learn from some rows."""

    @abstractmethod
    def state(self, summary: Any) -> State:
        """What is kept of the summary of all the rows."""

    @abstractmethod
    def is_sound(self, state: State) -> bool:
        """Whether a state that was read from a file is one that `apply` can use."""

    @abstractmethod
    def apply(self, state: State, /, *arguments: Any, **keywords: Any) -> Value:
        """The call's value for each row."""


def are_numbers(state: object, count: int) -> bool:
    return (
        isinstance(state, tuple)
        and len(state) == count
        and all(type(x) in (int, float) and abs(x) <= np.finfo(float).max.item() for x in state)
    )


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

    def state(self, function: str) -> State:
        return TRANSFORMS[function].state(self)


class Scale(Transform):
    """The state is the mean and the sd."""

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
        return (numbers(x) - mean) / sd


class Cut(Transform):
    """The state is the range, which listed breaks do not need."""

    def learns(self, call: Call) -> bool:
        breaks = call.arguments[1] if call.arguments[1:] else dict(call.keywords).get("breaks")
        return not (isinstance(breaks, Call) and breaks.function == "c")

    def summarise(self, weights: Floats | None, /, x: Value, *_: Any, **__: Any) -> Extent:
        return Extent.of(numbers(x), weights)

    def state(self, summary: Extent) -> State:
        low, high = float(summary.low), float(summary.high)
        return (low, high) if low <= high else (0.0, 0.0)

    def is_sound(self, state: State) -> bool:
        return are_numbers(state, 2) and state[0] <= state[1]

    def apply(
        self,
        state: State,
        /,
        x: Value,
        breaks: Value,
        labels: Sequence[str] | None = None,
        right: bool = True,
        include_lowest: bool = False,
    ) -> Factor:
        listed = isinstance(breaks, list)
        count = len(breaks) - 1 if listed else breaks
        if not isinstance(count, int | float) or not count >= 2 - listed or count % 1:
            raise ValueError(
                "cut() takes a whole number of bins, 2 or more, or c(...) of the breaks"
            )
        limits.enforce(int(count), limits.BINS, "bins", "Ask for fewer.")
        if listed:
            edges = np.sort(np.array(breaks, dtype=np.float64))
            if not (np.diff(edges) > 0).all():
                raise ValueError("the breaks of cut() must differ")
        else:
            low, high = state
            edges = np.unique([-np.inf, *np.linspace(low, high, int(count) + 1)[1:-1], np.inf])
        values, inner = numbers(x), edges[1:-1]
        codes, levels = (
            interval_codes(values, inner, bool(right)),
            interval_levels(edges, bool(right)),
        )
        open_end = edges[0 if right else -1]
        outside = (values < edges[0]) | (values > edges[-1])
        codes[outside if include_lowest else outside | (values == open_end)] = -1
        if labels is not None:
            if not isinstance(labels, list) or not len(labels) == len(set(labels)) == len(levels):
                raise ValueError(f"cut() needs {len(levels)} different labels, one for each bin")
            levels = Levels(tuple(labels), "declared")
        return Factor(codes, levels)


TRANSFORMS: dict[str, Transform] = {"scale": Scale(), "cut": Cut()}


def learners(node: Node) -> list[Call]:
    """The calls in `node` that learn from the training data, innermost first."""
    calls = (part for part in walk(node) if isinstance(part, Call) and part.function in TRANSFORMS)
    return [call for call in calls if TRANSFORMS[call.function].learns(call)]

"""All that a plot of decision regions shows, as plain data."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from bayesnb.core.arrays import Floats, Ints, Mask

ALL_PREDICTORS = (
    "Points are classified from all their predictors, so one may disagree with the region under it."
)


class Ruler(NamedTuple):
    """An axis: its grid's cell centres and each row's position. A factor's are 0, 1, ..."""

    label: Hashable
    centres: Floats
    positions: Floats
    labels: Sequence[Hashable] | None = None
    is_discrete: bool = False

    def ends(self) -> tuple[float, float]:
        half = (self.centres[1] - self.centres[0]) / 2
        return self.centres[0] - half, self.centres[-1] + half

    def limits(self) -> tuple[float, float]:
        """Where the support stops the grid short, they leave room for the points on its edge."""
        low, high = self.ends()
        room = 0 if self.is_discrete else 0.02 * (high - low)
        first, last = self.positions.min(), self.positions.max()
        return (
            min(low, first - room) if first >= low - room else low,
            max(high, last + room) if last <= high + room else high,
        )


class Verdicts(NamedTuple):
    """At each point: the best class or -1, its posterior, and its log odds to the runner-up."""

    best: Ints
    posterior: Floats
    lead: Floats


class Scene(NamedTuple):
    """`grid` runs along x first. `actual` is -1 for a class that the model does not know."""

    x: Ruler
    y: Ruler
    grid: Verdicts
    actual: Ints
    wrong: Mask
    weights: Floats | None
    error: float
    classes: pd.Index[Any]
    present: Ints
    notes: list[str]

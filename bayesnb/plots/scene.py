"""All that a plot of decision regions shows, as plain data."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from bayesnb.core.arrays import Floats, Ints, Mask


class Ruler(NamedTuple):
    """An axis: its grid's cell centres and each row's position. A factor's are 0, 1, ..."""

    label: Hashable
    centres: Floats
    positions: Floats
    levels: pd.Index | None = None
    is_discrete: bool = False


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
    classes: pd.Index
    present: Ints
    notes: list[str]

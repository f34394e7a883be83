"""Numbers as a factor of intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels

_FEW_EDGES = 48


def interval_codes(values: Floats, inner_edges: Floats, right: bool = True) -> Ints:
    """The interval of each value, -1 for NaN. Intervals are closed on the `right`, or left."""
    codes = edges_passed(values, inner_edges, right)
    codes[np.isnan(values)] = -1
    return codes


def edges_passed(values: Floats, edges: Floats, right: bool = True) -> Ints:
    """How many of the rising `edges` each value is beyond; any number for NaN."""
    if len(edges) > _FEW_EDGES:
        found = edges.searchsorted(values, "left" if right else "right")
        return found.astype(np.min_scalar_type(-len(edges) - 2))
    # Counting has no branch to mispredict, unlike a binary search.
    passed = (np.less if right else np.less_equal)(edges[:, None], values)
    counts: Ints = np.add.reduce(passed.view(np.int8), dtype=np.int8)
    return counts


def interval_levels(
    edges: Floats, right: bool = True, least_digits: int = 3, both_ends: bool = False
) -> Levels:
    """Labels such as (4.3,5.5], with as many digits as tell the edges apart; R starts at 3."""
    for digits in range(least_digits, 18):
        texts = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if len(set(texts)) == len(texts):
            break
    opens, closes = ([bracket] * (len(texts) - 1) for bracket in ("(]" if right else "[)"))
    if both_ends:
        opens[0], closes[-1] = "[]"
    labels = (
        f"{'(' if low == '-Inf' else start}{low},{high}{')' if high == 'Inf' else end}"
        for start, (low, high), end in zip(opens, pairwise(texts), closes, strict=True)
    )
    return Levels(tuple(labels), "declared")

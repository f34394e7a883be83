"""Chow and Liu's tree: each predictor's parent is the one that tells most of it within classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bayesnb.data.columns import Factor
from bayesnb.fitting.pair_information import conditional_information
from bayesnb.summaries.groups import Groups


def spanning_tree(factors: Sequence[Factor], groups: Groups, root: int) -> dict[int, int]:
    """The parent of each factor but `root`, by position. Ties go to the earlier factor."""
    gains = conditional_information(factors, groups).round(9)
    best, nearest = np.full(len(factors), -np.inf), np.full(len(factors), root)
    child = root
    for _ in factors[1:]:
        gains[:, child] = best[child] = -np.inf
        offered = gains[child]
        nearest[offered > best] = child
        child = int(np.maximum(best, offered, out=best).argmax())
    return {child: parent for child, parent in enumerate(nearest.tolist()) if child != root}

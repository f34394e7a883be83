"""Ways to turn one predictor's counts, classes by cells, into evidence.

Each gives two tables. A row's own class takes its evidence from the first, which is made without
the weight `removed` from that class and cell; every other class takes it from the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.counted import class_shares

PieceKind = Literal["missing", "cells", "ranks", "neighbours", "line", "quadratic"]

MOST_SDS = 5.0


class Piece(NamedTuple):
    """A `share` of a term: smoothed over a `width`, and shrunk as strongly as `pull` says."""

    kind: PieceKind
    width: float = 0.0
    pull: float = 0.0
    share: float = 1.0


def mid_ranks(sizes: Floats) -> Floats:
    """The share of rows below the middle of each cell."""
    return (sizes.cumsum() - sizes / 2) / (sizes.sum() or 1)


def presence(counts: Floats, missing: Floats) -> Floats:
    """Classes by two cells: present, then missing."""
    return np.column_stack([counts.sum(axis=1), missing])


def shrunken(
    counts: Floats,
    removed: Floats | float,
    kind: PieceKind,
    widths: Sequence[float],
    pulls: Sequence[float],
) -> tuple[Floats, Floats]:
    """Counts pooled by a normal kernel, plus `pull` rows in the classes' proportions.

    Both tables are pulls by widths by classes by cells, and not yet logs or ratios to the prior.
    """
    pooled = counts[None]
    if kind in ("ranks", "neighbours"):
        places = mid_ranks(counts.sum(axis=0)) if kind == "ranks" else np.arange(counts.shape[1])
        distances = (places[:, None] - places) ** 2 / (2 * np.square(widths)[:, None, None])
        pooled = counts @ np.exp(-np.minimum(distances, 50))
    added = np.array(pulls)[:, None, None, None] * class_shares(counts)
    return np.maximum(pooled - removed, 0) + added, pooled + added


def standard_scores(centres: Floats, sizes: Floats, most: float = MOST_SDS) -> Floats:
    """With a mean of 0 and an sd of 1, once they are held within `most` sds."""
    shares = sizes / (sizes.sum() or 1)
    z: Floats = (centres - centres[0]) / (np.ptp(centres) or 1)
    for limit in most, np.inf:
        z -= shares @ z
        z = np.clip(z / (np.sqrt(shares @ z**2) or 1), -limit, limit)
    return z


def line(counts: Floats, removed: Floats | float, centres: Floats) -> tuple[Floats, Floats]:
    """Log densities of normals with one variance, at the `centres` of the cells."""
    sizes, totals = counts.sum(axis=0), counts.sum(axis=1, keepdims=True)
    z = standard_scores(centres, sizes)
    sums = (counts @ z)[:, None]
    squares = (z - sums / (totals + 1)) ** 2
    variance = (counts * squares).sum() / (sizes.sum() or 1) + 0.02
    own = (z - (sums - removed * z) / np.maximum(totals - removed + 1, 1)) ** 2
    return own / (-2 * variance), squares / (-2 * variance)

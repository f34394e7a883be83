"""Kernel densities at evenly spaced nodes, by one matrix product.

Across the narrow bin between two nodes, a kernel centred on any node is all but a cubic. So the
points of a bin count only through the first four moments of their places in it. Nodes come in
pages, and a page's bins reach the nodes of that page and of the two beside it. Unlike a Fourier
transform, this keeps the relative precision of a density that is all but 0.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.families.kde.kernels import Kernel

PAGE = 64
_MOMENTS = 4


def node_spacing(kernel: Kernel) -> float:
    """In bandwidths. A bounded kernel's corners fall on nodes, so that no bin has one."""
    return 1 / 8 if kernel.shape is None else kernel.reach / 48


@cache
def _influences(kernel: Kernel) -> Floats:
    """What each moment of each bin of a page adds to each node of the page before, it and after."""
    places = (1 + np.polynomial.chebyshev.chebpts1(_MOMENTS)) / 2
    lags = np.arange(-PAGE, 2 * PAGE) - np.arange(PAGE)[:, None]
    heights = kernel.height((lags - places[:, None, None]) * node_spacing(kernel))
    cubics = np.linalg.solve(np.vander(places, increasing=True), heights.reshape(_MOMENTS, -1))
    return cubics.reshape(-1, 3 * PAGE).astype(np.float64)


def convolve(
    kernel: Kernel, bins: Ints, places: Floats, shares: Floats, is_wanted: Mask
) -> tuple[Ints, Floats]:
    """Those wanted pages that are within reach of a point, and the density at each of their nodes.

    Each point has a share of the mass, and lies `places` of the way from node `bins` to the next.
    """
    pages = bins // PAGE
    is_filled = np.bincount(pages, minlength=len(is_wanted)) > 0
    (filled,) = is_filled.nonzero()
    (reached,) = (is_wanted & np.convolve(is_filled, [True] * 3, "same")).nonzero()
    packed = bins + ((is_filled.cumsum() - 1).take(pages) - pages) * PAGE
    moments = np.empty((len(filled), _MOMENTS, PAGE))
    for power in range(_MOMENTS):
        moments[:, power] = np.bincount(packed, shares, len(filled) * PAGE).reshape(-1, PAGE)
        shares = shares * places
    # What falls on any other page goes to a spare row.
    heights, rows = np.zeros((len(reached) + 1, PAGE)), np.full(len(is_wanted) + 2, -1)
    rows[reached + 1] = np.arange(len(reached))
    with parallel.alone():
        added = moments.reshape(-1, _MOMENTS * PAGE) @ _influences(kernel)
    for shift in range(3):
        heights[rows[filled + shift]] += added[:, shift * PAGE : (shift + 1) * PAGE]
    return reached, heights[:-1]

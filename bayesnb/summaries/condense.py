"""Fewer points with the same kernel sum.

The points of a narrow cell are replaced by their mean, but only if the cell weighs little beside
its neighbours on both sides. Far from the data a kernel sum hangs on the outermost points, and
this rule keeps those as they are, at every edge and gap.
"""

from __future__ import annotations

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.summaries.points import Points

EXACT_POINTS = 4096
MOST_STREAMED_POINTS = 1 << 16
_CELLS_PER_BANDWIDTH = 32
_NEIGHBOUR_CELLS = 2 * _CELLS_PER_BANDWIDTH
_REFINEMENTS = 5
_DENSE_CELLS = 1 << 16


def condense(points: Points, bandwidth: float, share: float) -> Points:
    """Sorted points, none merged that weigh over `share` of the mass on either side of them."""
    if len(points) <= EXACT_POINTS or not bandwidth > 0:
        return points.distinct()
    origin = float(np.clip(points.values.min(), *_within_precision(points, bandwidth)))
    width = bandwidth / _CELLS_PER_BANDWIDTH
    keys, cell, mass = occupied_cells(points, origin, width)
    running = np.concatenate([[0], np.cumsum(mass)])
    left = running[:-1] - running[keys.searchsorted(keys - _NEIGHBOUR_CELLS)]
    right = running[keys.searchsorted(keys + _NEIGHBOUR_CELLS, "right")] - running[1:]
    allowed = share * np.minimum(left, right)
    pieces = []
    for _ in range(_REFINEMENTS):
        light = mass <= allowed
        pieces.append(_cell_means(points, cell, mass)[light & (mass > 0)])
        rest = np.flatnonzero((~light).take(cell))
        points, inherited = points[rest], allowed.take(cell.take(rest))
        if len(points) < 256 or not inherited.any():
            break
        width /= 4
        _, cell, mass = occupied_cells(points, origin, width)
        allowed = np.zeros(len(mass))
        allowed[cell] = inherited
    return Points.joined([*pieces, points.distinct()]).distinct()


def _within_precision(points: Points, bandwidth: float) -> tuple[float, float]:
    """Where a grid may start without a far outlier blurring the cells of the rest."""
    middle = _rough_median(points.values)
    return middle - 1e8 * bandwidth, middle


def _rough_median(values: Floats) -> float:
    pilot = np.sort(values[:: max(1, len(values) // 64)])
    return float(pilot[len(pilot) // 2])


def occupied_cells(points: Points, origin: float, width: float) -> tuple[Floats, Ints, Floats]:
    """Sorted numbers of grid cells, some perhaps empty; each point's cell; each cell's mass."""
    numbers = points.values - origin
    numbers /= width
    np.floor(numbers, out=numbers)
    lowest, highest = numbers.min(), numbers.max()
    outer = None
    if highest - lowest > _DENSE_CELLS:
        # Counting is fast but needs a short range; only the outlying points are sorted.
        lowest = max(lowest, _rough_median(numbers) - _DENSE_CELLS // 2)
        highest = min(highest, lowest + _DENSE_CELLS)
        outer = np.flatnonzero((numbers < lowest) | (numbers > highest))
        outer_keys, outer_cell = np.unique(numbers[outer], return_inverse=True)
        numbers[outer] = lowest
    keys = lowest + np.arange(int(highest - lowest) + 1)
    numbers -= lowest
    cell = numbers.astype(np.intp)
    if outer is not None:
        below = int(outer_keys.searchsorted(lowest))
        cell += below
        cell[outer] = np.where(outer_cell < below, outer_cell, outer_cell + len(keys))
        keys = np.concatenate([outer_keys[:below], keys, outer_keys[below:]])
    return keys, cell, np.bincount(cell, points.weights, len(keys)).astype(np.float64)


def _cell_means(points: Points, cell: Ints, mass: Floats) -> Points:
    # Measured from one of the cell's own values, a cell of ties keeps that very value.
    member = np.zeros(len(mass))
    member[cell] = points.values
    offsets = points.values - member.take(cell)
    if points.weights is not None:
        offsets *= points.weights
    return Points(member + np.bincount(cell, offsets, len(mass)) / np.maximum(mass, 1e-300), mass)


def bounded(points: Points, bandwidth: float) -> Points:
    """Sorted `points` cut to a fixed number, sparing those between the outer half percents."""
    if len(points) <= MOST_STREAMED_POINTS:
        return points
    inner = slice(
        *np.cumsum(points.masses()).searchsorted(np.array([0.005, 0.995]) * points.total())
    )
    tails = [_in_equal_groups(tail) for tail in (points[: inner.start], points[inner.stop :])]
    core, width = points[inner], bandwidth / _CELLS_PER_BANDWIDTH
    while len(core) > MOST_STREAMED_POINTS // 2:
        _, cell, mass = occupied_cells(core, core.values[0], width)
        core, width = _cell_means(core, cell, mass)[mass > 0], width * 2
    return Points.joined([tails[0], core, tails[1]]).distinct()


def _in_equal_groups(tail: Points) -> Points:
    groups = MOST_STREAMED_POINTS // 8
    if len(tail) <= groups:
        return tail
    cell = np.arange(len(tail)) * groups // len(tail)
    return _cell_means(tail, cell, np.bincount(cell, tail.masses()).astype(np.float64))

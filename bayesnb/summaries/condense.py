"""Fewer points with the same kernel sum.

The points of a narrow cell are replaced by their mean, but only if the cell weighs little beside
its close neighbours on both sides. Far from the data a kernel sum hangs on the outermost points,
and this rule keeps those as they are, at every edge and gap.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bayesnb.core.arrays import Floats, Mask, run_starts
from bayesnb.summaries.points import Points

_REFINEMENTS, _FINER = 6, 8
_FEW_POINTS = 512


def cell_numbers(values: Floats, origin: float, width: float) -> Floats:
    numbers = values - origin
    numbers /= width
    return np.floor(numbers, out=numbers)


def count_cells(ordered: Points, width: float) -> int:
    numbers = cell_numbers(ordered.values, _origin(ordered, width), width)
    return 1 + int(np.count_nonzero(numbers[1:] != numbers[:-1]))


def _origin(ordered: Points, width: float) -> float:
    # From the middle, no outlier blurs the cells; off it, rounded values miss their edges.
    return float(ordered.values[len(ordered) // 2]) - 0.2817 * width


def condense(ordered: Points, width: float, neighbours: int, levels: int = _REFINEMENTS) -> Points:
    """Sorted points, in cells of at most `width` that each have `neighbours` a side."""
    values = ordered.values
    numbers = cell_numbers(values, _origin(ordered, width), width)
    starts = run_starts(numbers)
    stops, mass = np.append(starts[1:], len(values)), ordered.run_masses(starts)
    sizes = stops - starts
    is_merged = _is_light(numbers.take(starts), mass, neighbours)
    totals = np.add.reduceat(
        values if ordered.weights is None else values * ordered.weights, starts
    )
    means = np.clip(totals / mass, values.take(starts), values.take(stops - 1))
    # A crowded cell that may not be merged is cut into finer ones, if that can save much.
    is_cut = ~is_merged & (sizes > 4)
    if not levels or sizes[is_cut].sum() < max(_FEW_POINTS, len(sizes) // 4):
        is_cut[:] = False

    def within(cells: Mask) -> Points:
        counts = sizes[cells]
        return ordered[(stops[cells] - counts.cumsum()).repeat(counts) + np.arange(counts.sum())]

    pieces = [Points(means[is_merged], mass[is_merged]), within(~(is_merged | is_cut))]
    if is_cut.any():
        pieces.append(condense(within(is_cut), width / _FINER, neighbours, levels - 1))
    return merged(pieces)


def _is_light(numbers: Floats, mass: Floats, count: int) -> Mask:
    """Whether `count` cells lie close on each side, each side with a mean of half its weight."""
    is_light = np.zeros(len(mass), dtype=bool)
    if len(mass) > 2 * count:
        running = np.concatenate([[0], mass.cumsum()])
        support = (running[count:] - running[:-count]) * (2 / count)
        is_close = numbers[count:] - numbers[:-count] <= 2 * count
        is_light[count:-count] = (
            (mass[count:-count] <= np.minimum(support[: -count - 1], support[count + 1 :]))
            & is_close[:-count]
            & is_close[count:]
        )
    return is_light


def merged(pieces: Sequence[Points]) -> Points:
    """Sorted pieces as one."""
    every = Points.joined(pieces)
    # The stable sort merges runs that are in order.
    return every[every.values.argsort(kind="stable")]

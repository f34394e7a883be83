"""Log densities under the rectangular kernel, which are steps and so need no table."""

from __future__ import annotations

import numpy as np

from bayesnb.core.arrays import Floats, run_starts
from bayesnb.families.kde.kernel_sum import KernelSums


class Steps:
    """It is made and read as a `Lookup` is."""

    def __init__(self, sums: KernelSums, floors: Floats) -> None:
        self._n_classes = len(sums.sizes) // len(floors)
        radii = (sums.kernel.reach * sums.bandwidths).tolist()
        self._steps = [
            _steps(sums.values[span], sums.shares[span], radius, floor)
            for span, radius, floor in zip(
                sums.spans, radii, floors.repeat(self._n_classes), strict=True
            )
        ]
        self._numbers = np.arange(2.0 * sums.sizes.max())

    def log_densities(self, first: int, x: Floats) -> Floats:
        count = self._n_classes
        result = np.empty((len(x), count, x.shape[1]))
        for j, values, own in zip(range(first, first + len(x)), x, result, strict=True):
            # Real data is full of ties, and searches for values in order are quicker.
            order = values.argsort()
            starts = run_starts(ordered := values.take(order))
            distinct, ranks = ordered.take(starts), np.empty_like(order)
            ranks[order] = np.arange(len(starts)).repeat(np.diff(starts, append=len(order)))
            for (edges, logs), out in zip(
                self._steps[j * count : (j + 1) * count], own, strict=True
            ):
                # Unlike searchsorted, interp starts each search where the last one ended.
                step = np.interp(distinct, edges, self._numbers[: len(edges)]).astype(np.intp)
                # This mends its rounding, and sends values below the first edge to the last step.
                step -= edges.take(step) > distinct
                logs.take(step).take(ranks, out=out, mode="wrap")
        return result


def _steps(values: Floats, shares: Floats, radius: float, floor: float) -> tuple[Floats, Floats]:
    """Each place where a point comes within reach or leaves it, and the log density from there."""
    edges = np.concatenate([values - radius, np.nextafter(values + radius, np.inf)])
    order = edges.argsort(kind="stable")
    entered, running = (order < len(values)).cumsum(), np.concatenate([[0], shares.cumsum()])
    heights = running.take(entered) - running.take(np.arange(1, len(edges) + 1) - entered)
    return edges.take(order), np.maximum(np.log(heights / (2 * radius)), floor)

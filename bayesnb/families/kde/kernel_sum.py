"""A kernel density's exact value, summed over only the points near enough to matter."""

from __future__ import annotations

from functools import cached_property
from math import inf, log, pi

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.families.kde.kernels import Kernel
from bayesnb.summaries.points import Points

_PAIRS_AT_ONCE = 1 << 17
# Gaussian terms that together fall this many log units below the nearest one are left out.
_NEGLIGIBLE = 18


class KernelSum:
    """Sorted `points`, reflected at any finite bound so that no mass leaks past it."""

    def __init__(
        self, points: Points, bandwidth: float, kernel: Kernel, bounds: tuple[float, float]
    ) -> None:
        self.bandwidth, self.kernel, self.bounds = bandwidth, kernel, bounds
        self.smallest, self.largest = float(points.values[0]), float(points.values[-1])
        self.total = mass = points.total()
        if bounds != (-inf, inf):
            points = self._reflected(points)
            low, high = (kernel.mass_below((end - points.values) / bandwidth) for end in bounds)
            mass = float((high - low) @ points.masses())
        self.values, self.shares = points.values, points.masses() / mass
        self._padded = np.concatenate([[-inf], self.values, [inf]])

    @cached_property
    def _running(self) -> Floats:
        return np.concatenate([[0], np.cumsum(self.shares)])

    def _reflected(self, points: Points) -> Points:
        images = [points]
        for end in filter(np.isfinite, self.bounds):
            # Seen from inside, an image is outweighed by its original unless both are near.
            near = points[np.abs(points.values - end) < 10 * self.bandwidth]
            images.append(Points(2 * end - near.values, near.masses()))
        return Points.joined(images).distinct()

    def log_density(self, x: Floats) -> Floats:
        """At finite `x` inside the bounds; -inf beyond a bounded kernel's reach."""
        if self.kernel.shape is None:
            return self._gaussian(x) - log(self.bandwidth) - 0.5 * log(2 * pi)
        first, stop = self._window(x, self.kernel.reach * self.bandwidth)
        if self.kernel.name == "rectangular":
            sums = (self._running[stop] - self._running[first]) / (2 * self.kernel.reach)
        else:
            sums = self._sums(x, first, stop, None)
        logs: Floats = np.log(np.maximum(sums, 0))
        return logs - log(self.bandwidth)

    def _gaussian(self, x: Floats) -> Floats:
        after = self.values.searchsorted(x)
        nearest = after - (x - self._padded[after] < self._padded[after + 1] - x)
        nearest = np.minimum(nearest, len(self.values) - 1)
        closest = ((x - self.values[nearest]) / self.bandwidth) ** 2
        margin = 2 * (_NEGLIGIBLE - np.log(self.shares[nearest]))
        first, stop = self._window(x, np.sqrt(closest + margin) * self.bandwidth)
        sums = self._sums(x, np.minimum(first, nearest), np.maximum(stop, nearest + 1), closest)
        return np.where(closest < inf, np.log(sums) - closest / 2, -inf)

    def _window(self, x: Floats, radius: Floats | float) -> tuple[Ints, Ints]:
        return self.values.searchsorted(x - radius), self.values.searchsorted(x + radius, "right")

    def _sums(self, x: Floats, first: Ints, stop: Ints, closest: Floats | None) -> Floats:
        """Each x's sum over its window; Gaussian terms are taken relative to the `closest`."""
        sums = np.zeros(len(x))
        filled = np.flatnonzero(stop > first)
        batch = np.cumsum((stop - first)[filled]) // _PAIRS_AT_ONCE
        for queries in np.split(filled, np.flatnonzero(np.diff(batch)) + 1) if len(filled) else ():
            sizes = stop[queries] - first[queries]
            starts = np.cumsum(sizes) - sizes
            points = (first[queries] - starts).repeat(sizes)
            points += np.arange(len(points))
            terms = x[queries].repeat(sizes)
            terms -= self.values.take(points)
            terms /= self.bandwidth
            if closest is None:
                terms = self.kernel.height(terms)
            else:
                terms *= terms
                terms -= closest[queries].repeat(sizes)
                terms *= -0.5
                np.exp(terms, out=terms)
            terms *= self.shares.take(points)
            sums[queries] = np.add.reduceat(terms, starts)
        return sums

"""The seven kernels of R's density(), each scaled to a standard deviation of 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf, pi, sqrt

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.summaries.moments import Moments

# A bounded kernel's density never counts as less than this over the predictor's overall sd.
_FLOOR = 1e-9


@dataclass(frozen=True)
class Kernel:
    """`shape` is the density at distances from 0 to 1, in units of the half-width `reach`."""

    name: str
    reach: float
    shape: Callable[[Floats], Floats] | None = None

    @property
    def is_flat(self) -> bool:
        return self.name == "rectangular"

    def height(self, distances: Floats) -> Floats:
        if self.shape is None:
            return np.exp(-0.5 * distances**2) / sqrt(2 * pi)
        scaled = np.abs(distances) / self.reach
        return np.where(scaled < 1, self.shape(scaled), 0.0) / self.reach

    def log_floor(self, overall: Moments) -> Floats:
        """For each column, the least that a log density counts as."""
        sd: Floats = np.sqrt(overall.variance(0)[0])
        return np.log((0 if self.shape is None else _FLOOR) / sd)

    def mass_below(self, distances: Floats) -> Floats:
        grid, mass = _cumulative(self)
        return np.interp(distances, grid, mass)


@cache
def _cumulative(kernel: Kernel) -> tuple[Floats, Floats]:
    grid = np.linspace(-1, 1, 40_001) * min(kernel.reach, 9)
    mass = np.concatenate([[0], np.cumsum(kernel.height((grid[1:] + grid[:-1]) / 2))])
    return grid, mass / mass[-1]


KERNELS = {
    kernel.name: kernel
    for kernel in (
        Kernel("gaussian", inf),
        Kernel("epanechnikov", sqrt(5), lambda u: 0.75 * (1 - u * u)),
        Kernel("rectangular", sqrt(3), lambda u: np.full_like(u, 0.5)),
        Kernel("triangular", sqrt(6), lambda u: 1 - u),
        Kernel("biweight", sqrt(7), lambda u: 15 / 16 * (1 - u * u) ** 2),
        Kernel("cosine", 1 / sqrt(1 / 3 - 2 / pi**2), lambda u: (1 + np.cos(pi * u)) / 2),
        Kernel("optcosine", 1 / sqrt(1 - 8 / pi**2), lambda u: pi / 4 * np.cos(pi / 2 * u)),
    )
}

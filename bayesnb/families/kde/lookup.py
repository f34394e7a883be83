"""One predictor's class densities, read from a table wherever the table is known to be right.

The table holds a parabola through each three nodes. The change of curvature between neighbours
measures its error; a cell where that is too large, and anything off the table, gets the exact sum.
The table depends on the model alone, so a row's value never depends on the other rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.kde.kernel_sum import KernelSum

_MOST_NODES = 1 << 14
_NODES_PER_POINT = 128
_BAND_RATIO = 3
_MARGIN_BANDWIDTHS = 8
# Nodes per bandwidth, and the third difference that keeps a log density within about 0.0004.
# A bounded kernel has corners, where the same difference means a larger error.
_SMOOTH, _CORNERED = (8, 0.006), (16, 0.0015)


class Lookup:
    """Log densities of several classes, none below `floor`."""

    def __init__(self, densities: Sequence[KernelSum], floor: float) -> None:
        self._count = len(densities)
        bands: list[list[int]] = []
        for k in sorted(range(len(densities)), key=lambda k: densities[k].bandwidth):
            if (
                not bands
                or densities[k].bandwidth > _BAND_RATIO * densities[bands[-1][0]].bandwidth
            ):
                bands.append([])
            bands[-1].append(k)
        span = min(d.smallest for d in densities), max(d.largest for d in densities)
        self._bands = [
            (band, _Table([densities[k] for k in band], span, floor)) for band in map(sorted, bands)
        ]

    def log_densities(self, x: Floats) -> Floats:
        """Classes by values, for finite `x` inside the bounds."""
        if len(self._bands) == 1:
            return self._bands[0][1].log_densities(x)
        result = np.empty((self._count, len(x)))
        for classes, table in self._bands:
            result[classes] = table.log_densities(x)
        return result


class _Table:
    """Classes of like bandwidth share a grid, so that each value is located once."""

    def __init__(self, densities: list[KernelSum], span: tuple[float, float], floor: float) -> None:
        self._densities, self._floor = densities, floor
        kernel = densities[0].kernel
        per_bandwidth, tolerance = _SMOOTH if kernel.shape is None else _CORNERED
        self._step = min(density.bandwidth for density in densities) / per_bandwidth
        # Steps have no error estimate, and their exact sum is only two searches.
        self._origin, count = (0.0, 0) if kernel.name == "rectangular" else self._extent(span)
        nodes = self._origin + self._step * np.arange(count)
        heights = np.array([self._exact(density, nodes) for density in densities])
        self._parabolas = np.full((3, len(densities), max(count, 1)), np.nan)
        if count >= 5:
            third = np.abs(np.diff(heights, 3))
            trusted = np.maximum(third[:, 1:], third[:, :-1]) <= tolerance
            before, at, after = heights[:, 1:-3], heights[:, 2:-2], heights[:, 3:-1]
            self._parabolas[0, :, 2:-2] = np.where(trusted, at, np.nan)
            self._parabolas[1, :, 2:-2] = (after - before) / 2
            self._parabolas[2, :, 2:-2] = (after + before) / 2 - at

    def _extent(self, span: tuple[float, float]) -> tuple[float, int]:
        """The first node and the number of nodes: all of the data, or the heaviest stretch."""
        margin = _MARGIN_BANDWIDTHS * max(density.bandwidth for density in self._densities)
        low, high = span[0] - margin, span[1] + margin
        most = min(
            _MOST_NODES, 512 + _NODES_PER_POINT * max(len(d.values) for d in self._densities)
        )
        length = most * self._step
        if high - low > length:
            values = np.concatenate([density.values for density in self._densities])
            order = values.argsort()
            shares = np.concatenate([density.shares for density in self._densities])[order]
            values, running = values[order], np.concatenate([[0], np.cumsum(shares)])
            covered = running[values.searchsorted(values + length - 2 * margin)] - running[:-1]
            low = values[np.argmax(covered >= covered.max() - 1e-9)] - margin
        if self._step < 1e4 * np.spacing(abs(low) + length):
            return 0.0, 0
        return low, int(min(most, (high - low) / self._step + 1))

    def _exact(self, density: KernelSum, x: Floats) -> Floats:
        heights = density.log_density(x)
        return heights if self._floor == -inf else np.maximum(heights, self._floor)

    def log_densities(self, x: Floats) -> Floats:
        position = x - self._origin
        position /= self._step
        # The nodes at both ends are never trusted, so values beyond them get the exact sum.
        np.clip(position, 0, self._parabolas.shape[2] - 1, out=position)
        nearest = np.rint(position)
        position -= nearest
        nodes, (levels, slopes, curvatures) = nearest.astype(np.intp), self._parabolas
        result = curvatures.take(nodes, axis=1)
        for coefficients in (slopes, levels):
            result *= position
            result += coefficients.take(nodes, axis=1)
        unknown = np.isnan(result)
        # Searches for values in order are several times quicker.
        doubtful = np.flatnonzero(unknown.any(axis=0))
        doubtful = doubtful[x[doubtful].argsort()]
        unknown = unknown.take(doubtful, axis=1)
        for k in np.flatnonzero(unknown.any(axis=1)):
            rows = doubtful[unknown[k]]
            result[k, rows] = self._exact(self._densities[k], x[rows])
        return result  # type: ignore[no-any-return]

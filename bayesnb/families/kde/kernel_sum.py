"""Exact values of many kernel densities, each summed over only the points near enough to matter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import inf, log, pi

import numpy as np
from numpy.typing import NDArray

from bayesnb.core.arrays import Floats, Ints, run_starts
from bayesnb.families.kde.kernels import Kernel
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import Sample

_PAIRS_AT_ONCE = 1 << 15
# Gaussian terms that together fall this many log units below the nearest one are left out.
_NEGLIGIBLE = 18


class KernelSums:
    """A density for each settled sample, reflected at any finite bound so that no mass leaks.

    Their points lie end to end in `values` and `shares`; density d's begin at `starts[d]`.
    """

    def __init__(
        self, samples: Sequence[Sample], kernel: Kernel, bounds: tuple[float, float]
    ) -> None:
        self.kernel, self.bandwidths = kernel, np.array([x.bandwidth for x in samples])
        pieces = [x.points for x in samples]
        if bounds != (-inf, inf):
            pieces = [
                _reflected(x, h, bounds) for x, h in zip(pieces, self.bandwidths, strict=True)
            ]
        self.sizes = np.array([len(x.values) for x in pieces])
        self.starts = self.sizes.cumsum() - self.sizes
        self.spans = list(map(slice, self.starts.tolist(), (self.starts + self.sizes).tolist()))
        every = Points.joined(pieces)
        self.values = every.values
        inside = masses = every.masses()
        if bounds != (-inf, inf):
            widths = self.bandwidths.repeat(self.sizes)
            low, high = (kernel.mass_below((end - self.values) / widths) for end in bounds)
            inside = masses * (high - low)
        self.shares = masses / np.add.reduceat(inside, self.starts).repeat(self.sizes)

    def log_density(self, which: Ints, x: Floats) -> Floats:
        """Of density `which` at each finite `x` inside the bounds; -inf beyond a kernel's reach.

        It is quickest when `which` is in order.
        """
        starts = self.starts.take(which)
        return self._between(
            which, x, self.bandwidths.take(which), starts, starts + self.sizes.take(which)
        )

    def without(self, x: Floats, removed: Floats, bandwidths: Floats) -> Floats:
        """The first log density at each x, with its own bandwidth and a share `removed` at x."""
        order = np.lexsort([removed, x])
        is_first = np.ones(len(x), dtype=bool)
        is_first[1:] = np.diff(np.array([x, removed, bandwidths])[:, order]).any(axis=0)
        x, removed, bandwidths = (each[order[is_first]] for each in (x, removed, bandwidths))
        which, last = np.zeros(len(x), dtype=np.intp), np.full(len(x), self.sizes[0] - 1)
        at = self._nearest(x, self.values[self.spans[0]].searchsorted(x), which, last)
        # Taking an isolated point from the whole sum would leave only rounding error.
        others = np.logaddexp(
            self._between(which, x, bandwidths, which, at),
            self._between(which, x, bandwidths, at + 1, last + 1),
        )
        left = self.shares[at] - removed
        distances = (x - self.values[at]) / bandwidths
        if self.kernel.shape is None:
            own = -(distances**2 + log(2 * pi)) / 2 - np.log(bandwidths)
        else:
            own = np.log(self.kernel.height(distances) / bandwidths)
        kept: Floats = np.where(left > 1e-9 * removed, left, 0)
        own_part: Floats = own + np.log(kept)
        logs: Floats = np.logaddexp(others, own_part)
        # A condensed point may weigh less than the row that it is nearest to.
        short = left < -1e-9 * removed
        lacking: Floats = left * np.exp(own - others)
        logs[short] = others[short] + np.log1p(lacking[short])
        result = np.empty(len(order))
        result[order] = (logs - np.log1p(-removed))[is_first.cumsum() - 1]
        return result

    @cached_property
    def _keys(self) -> NDArray[np.complex128]:
        return _paired(np.arange(len(self.sizes)).repeat(self.sizes), self.values)

    def _nearest(self, x: Floats, after: Ints, first: Ints, last: Ints) -> Ints:
        after = _within(after, first, last)
        before = _within(after - 1, first, after)
        is_before = x - self.values[before] < self.values[after] - x
        nearest: Ints = np.where(is_before, before, after)
        return nearest

    def _between(self, which: Ints, x: Floats, bandwidths: Floats, low: Ints, high: Ints) -> Floats:
        """The log of each x's sum over the points from `low` up to `high`."""

        def positions(targets: Floats) -> Ints:
            return _within(self._keys.searchsorted(_paired(which, targets)), low, high)

        if self.kernel.shape is not None:
            radius = self.kernel.reach * bandwidths
            beyond = np.nextafter(x + radius, inf)
            first, stop = positions(np.array([x - radius, beyond]))
            logs: Floats = np.log(self._sums(x, bandwidths, first, stop, None) / bandwidths)
            return logs
        nearest = self._nearest(x, positions(x), low, high - 1)
        closest = ((x - self.values[nearest]) / bandwidths) ** 2
        radius = np.sqrt(closest + 2 * (_NEGLIGIBLE - np.log(self.shares[nearest]))) * bandwidths
        first, stop = positions(np.array([x - radius, x + radius]))
        first, stop = np.minimum(first, nearest), np.maximum(stop, nearest + 1)
        logs = np.log(self._sums(x, bandwidths, first, stop, closest) / bandwidths)
        return np.where((closest < inf) & (high > low), logs - (closest + log(2 * pi)) / 2, -inf)

    def _sums(
        self, x: Floats, bandwidths: Floats, first: Ints, stop: Ints, closest: Floats | None
    ) -> Floats:
        """Each x's sum over its window; Gaussian terms are taken relative to the `closest`."""
        if self.kernel.is_flat:
            running = np.concatenate([[0], self.shares.cumsum()])
            return (running[stop] - running[first]) / (2 * self.kernel.reach)  # type: ignore[no-any-return]
        sums = np.zeros(len(x))
        (filled,) = (stop > first).nonzero()
        every_size = (stop - first)[filled]
        batches = run_starts(every_size.cumsum() // _PAIRS_AT_ONCE).tolist()
        for a, b in pairwise([*batches, len(filled)]):
            queries, sizes = filled[a:b], every_size[a:b]
            starts = sizes.cumsum() - sizes
            points = (first[queries] - starts).repeat(sizes)
            points += np.arange(len(points))
            terms = x[queries].repeat(sizes)
            terms -= self.values.take(points)
            terms /= bandwidths[queries].repeat(sizes)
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


def _paired(which: Ints, values: Floats) -> NDArray[np.complex128]:
    """Complex numbers sort by their real part first, so one search serves every density."""
    pairs = np.empty(values.shape, np.complex128)
    pairs.real, pairs.imag = which, values
    return pairs


def _reflected(points: Points, bandwidth: float, bounds: tuple[float, float]) -> Points:
    images = [points]
    for end in filter(np.isfinite, bounds):
        # Seen from inside, an image is outweighed by its original unless both are near.
        near = points[np.abs(points.values - end) < 10 * bandwidth]
        images.append(Points(2 * end - near.values, near.masses()))
    return Points.joined(images).distinct()


def _within(positions: Ints, low: Ints, high: Ints) -> Ints:
    raised: Ints = np.maximum(positions, low)
    return np.minimum(raised, high)

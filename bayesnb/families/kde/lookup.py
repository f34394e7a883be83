"""Log densities of some columns' classes, read from a table wherever it is known to be right.

The table holds a parabola around each node. Near the data they come from a convolution, and the
change of curvature between neighbours measures their error. Further out each is made when first
needed, from exact sums. A cell whose error is too large, and anything off the table, gets the
exact sum. What a cell holds depends on the model alone, so no row's value depends on other rows.
"""

from __future__ import annotations

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, run_starts
from bayesnb.families.kde.convolution import PAGE, convolve, node_spacing
from bayesnb.families.kde.kernel_sum import KernelSums

_CACHED_VALUES = 1 << 15
_MOST_PAGES, _FEWEST_PAGES, _POINTS_PER_PAGE = 512, 24, 8
# The third differences that keep a log density within about 0.0004. A bounded kernel has corners,
# where the same difference means a larger error.
_SMOOTH, _CORNERED, _ERROR = 0.006, 0.0015, 0.0004
# Below this, the Gaussian tails that the convolution leaves out would count.
_FAINTEST = 1e-10
# The grid starts this many nodes off a value, lest rounding decide which cell that value is in.
_STAGGER = 0.2817


class Lookup:
    """`sums` has each column's classes in turn. No density is below its column's log `floors`."""

    def __init__(self, sums: KernelSums, floors: Floats) -> None:
        self._sums, self._n_classes = sums, len(sums.sizes) // len(floors)
        self._floors = floors.repeat(self._n_classes)
        self._steps = sums.bandwidths * node_spacing(sums.kernel)
        self._origins, pages = self._extents()
        self._firsts, self._lasts = (pages.cumsum() - pages) * PAGE, pages * PAGE - 1.0
        # A level of 0 marks a cell without a parabola. Memory that is never written costs nothing.
        self._parabolas = np.zeros((3, pages.sum() * PAGE))
        self._tried = np.zeros(pages.sum() * PAGE, dtype=bool)
        self._convolve(pages)
        # Values off a table land on its end nodes.
        self._tried[self._firsts] = self._tried[self._firsts - 1] = True

    def _extents(self) -> tuple[Floats, Ints]:
        """Each table's first node and pages: all of its column's range, or the part about it."""
        sums, count, page = self._sums, self._n_classes, PAGE * self._steps
        low = sums.values[sums.starts].reshape(-1, count).min(axis=1).repeat(count)
        high = sums.values[sums.starts + sums.sizes - 1].reshape(-1, count).max(axis=1)
        low, high = low - 2 * page, high.repeat(count) + 2 * page
        most = np.minimum(_FEWEST_PAGES + sums.sizes // _POINTS_PER_PAGE, _MOST_PAGES)
        pages = np.minimum(np.ceil((high - low) / page), most)
        medians = sums.values[sums.shares.cumsum().searchsorted(self._halves())]
        origins: Floats = np.minimum(medians - pages // 2 * page, high - pages * page)
        origins = np.maximum(origins, low)
        # Where floats are too coarse to tell nodes apart, a table is nothing but its ends.
        is_coarse = self._steps < 1e4 * np.spacing(np.abs(origins) + pages * page)
        self._scales = np.where(is_coarse, 0, 1 / self._steps)
        return origins - _STAGGER * self._steps, np.where(is_coarse, 3, pages).astype(np.intp)

    def _halves(self) -> Floats:
        totals = np.add.reduceat(self._sums.shares, self._sums.starts)
        return totals.cumsum() - totals * (0.5 + 1e-7)

    def _convolve(self, pages: Ints) -> None:
        sums = self._sums
        places = (sums.values - self._origins.repeat(sums.sizes)) * self._scales.repeat(sums.sizes)
        (near,) = ((places > 0) & (places < self._lasts.repeat(sums.sizes))).nonzero()
        whole = np.floor(places := places[near])
        bins = whole.astype(np.intp) + self._firsts.repeat(sums.sizes)[near]
        # The outer pages of a table may lack points from beyond it, or have its neighbour's.
        owners = np.arange(len(pages)).repeat(pages)
        is_inner = np.ones(len(owners), dtype=bool)
        is_inner[self._firsts // PAGE] = is_inner[self._firsts // PAGE - 1] = False
        reached, heights = convolve(sums.kernel, bins, places - whole, sums.shares[near], is_inner)
        which = owners[reached, None]
        if sums.kernel.shape is None:
            np.copyto(heights, np.nan, where=heights < _FAINTEST)
        else:
            np.maximum(heights, np.exp(self._floors[which]) * sums.bandwidths[which], out=heights)
        np.log(heights, out=heights)
        heights -= np.log(sums.bandwidths)[which]
        heights[~is_inner[reached - 1], 0] = heights[~is_inner[reached + 1], -1] = np.nan
        self._keep(reached, heights.ravel())

    def _keep(self, pages: Ints, heights: Floats) -> None:
        """Make the parabolas of these pages from the log densities at their nodes."""
        rises = np.full(len(heights) + 3, np.nan)
        np.subtract(heights[1:], heights[:-1], out=rises[2:-2])
        rises /= 2
        levels, slopes, curvatures = self._parabolas.reshape(3, -1, PAGE)
        slopes[pages] = (rises[1:-2] + rises[2:-1]).reshape(-1, PAGE)
        bends = rises[1:] - rises[:-1]
        curvatures[pages] = bends[1:-1].reshape(-1, PAGE)
        changes: Floats = rises[2:]
        np.subtract(bends[1:], bends[:-1], out=changes)
        np.abs(changes, out=changes)
        worst: Floats = bends[2:]
        np.maximum(changes[1:], changes[:-1], out=worst)
        tolerance = _SMOOTH if self._sums.kernel.shape is None else _CORNERED
        np.copyto(heights, 0, where=~(worst <= tolerance / 2))
        levels[pages] = heights.reshape(-1, PAGE)
        self._tried.reshape(-1, PAGE)[pages] = ~np.isnan(worst).reshape(-1, PAGE)

    def _try(self, nodes: Ints) -> None:
        """Make the parabolas of these cells from the exact sums at their ends and middles."""
        which = self._firsts.searchsorted(nodes, "right") - 1
        places = (nodes - self._firsts[which])[:, None] + np.array([-0.5, 0, 0.5])
        x = self._origins[which, None] + places * self._steps[which, None]
        left, middle, right = self._exact(which.repeat(3), x.ravel()).reshape(-1, 3).T
        curvatures = 2 * (left + right) - 4 * middle
        if self._sums.kernel.shape is None:
            # Less one kernel's own parabola a log density is convex, so its bend bounds its error.
            trusted = np.abs(curvatures + node_spacing(self._sums.kernel) ** 2 / 2) <= 4 * _ERROR
        else:
            trusted = (left == middle) & (middle == right)
        # Another thread reads the level first, so that is written last.
        self._parabolas[1:, nodes[trusted]] = (right - left)[trusted], curvatures[trusted]
        self._parabolas[0, nodes[trusted]] = middle[trusted]
        self._tried[nodes] = True

    def _exact(self, which: Ints, x: Floats) -> Floats:
        return np.maximum(self._sums.log_density(which, x), self._floors.take(which))

    def _read(self, nodes: Ints, places: Floats, out: Floats) -> Ints:
        """Write the parabolas' values, and return which of those are void."""
        levels, slopes, curvatures = self._parabolas
        # No node is out of range; this mode only checks that more quickly.
        levels.take(nodes, out=out, mode="wrap")
        (void,) = (out.ravel() == 0).nonzero()
        rise = curvatures.take(nodes, mode="wrap")
        rise *= places
        rise += slopes.take(nodes, mode="wrap")
        rise *= places
        out += rise
        unread: Ints = void
        return unread

    def log_densities(self, first: int, x: Floats) -> Floats:
        """Columns by classes by rows, from column `first` on, for finite `x` inside the bounds."""
        count, n_rows, missed = self._n_classes, x.shape[1], []
        result = np.empty((len(x), count, n_rows))
        for part in parallel.slices(len(x), max(_CACHED_VALUES // max(count * n_rows, 1), 1)):
            origins, scales, lasts, firsts = (
                each.reshape(-1, count, 1)[first:][part]
                for each in (self._origins, self._scales, self._lasts, self._firsts)
            )
            places = x[part, None] - origins
            places *= scales
            places.clip(0, lasts, out=places)
            nearest = np.rint(places, out=result[part])
            places -= nearest
            nodes = nearest.astype(np.intp)
            np.add(nodes, firsts, out=nodes)
            void = self._read(nodes, places, result[part])
            missed.append((void + part.start * count * n_rows, nodes.take(void), places.take(void)))
        void, nodes, places = map(np.concatenate, zip(*missed, strict=True))
        if len(void):
            which, rows = np.divmod(void, n_rows)
            found = self._missed(nodes, places, which + first * count, x[which // count, rows])
            result.put(void, found)
        return result

    def _missed(self, nodes: Ints, places: Floats, which: Ints, x: Floats) -> Floats:
        fresh = np.sort(nodes[~self._tried.take(nodes)])
        if len(fresh):
            self._try(fresh[run_starts(fresh)])
        void = self._read(nodes, places, result := np.empty(len(nodes)))
        if len(void):
            # Real data is full of ties, and searches for values in order are quicker.
            void = void[x[void].argsort()]
            void = void[which[void].astype(np.uint16).argsort(kind="stable")]
            which, x = which[void], x[void]
            is_first = np.concatenate([[True], (x[1:] != x[:-1]) | (which[1:] != which[:-1])])
            result[void] = self._exact(which[is_first], x[is_first]).take(is_first.cumsum() - 1)
        return result

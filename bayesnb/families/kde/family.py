"""Kernel densities."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import inf
from typing import Any

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.errors import show, show_all
from bayesnb.core.types import Bandwidth, KernelName
from bayesnb.data.numbers import EVERY
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, number_option
from bayesnb.families.kde.bandwidth import RULES
from bayesnb.families.kde.estimate import KernelEstimate, refuse_outside
from bayesnb.families.kde.kernels import KERNELS
from bayesnb.families.repairs import class_spreads
from bayesnb.families.support import Support
from bayesnb.summaries.condense import bounded, condense
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import NO_SAMPLE, Sample, Samples

_LARGEST_HEAP = 1 << 14


@dataclass(frozen=True)
class kde(Family):
    """Kernel densities, for numbers of any shape.

    Parameters
    ----------
    kernel : str, optional
        gaussian (the default), epanechnikov, rectangular, triangular, biweight, cosine or
        optcosine.
    bw : str or float, optional
        The kernel's standard deviation, or a rule: R's nrd0, nrd, ucv, bcv, SJ or SJ-dpi, or
        statsmodels' scott, silverman or normal_reference.
    adjust : float, optional
        Multiplies the bandwidth.
    bounds : (float or None, float or None), optional
        The range that values can take. The density is reflected there and integrates to 1.

    Examples
    --------
    >>> import bayesnb as nb
    >>> family = nb.families.kde("epanechnikov", bw=0.2, bounds=(0, None))
    >>> fit = nb.naive_bayes("Species ~ Petal.Width", nb.datasets.iris(), family=family)
    >>> fit.tables["Petal.Width"]["setosa"].pdf([-0.1, 0.2]).round(2).tolist()
    [0.0, 1.85]
    """

    kernel: KernelName | None = None
    bw: Bandwidth | None = None
    adjust: float | None = None
    bounds: tuple[float | None, float | None] | None = None

    merges_exactly = False

    def __post_init__(self) -> None:
        if self.kernel is not None:
            # R takes any unambiguous start of a kernel's name.
            matches = [name for name in KERNELS if name.startswith(str(self.kernel))]
            if len(matches) != 1:
                raise ValueError(f"kernel is one of {show_all(KERNELS)}; not {show(self.kernel)}.")
            self._settle(kernel=matches[0])
        if isinstance(self.bw, str):
            if self.bw.lower() not in RULES:
                rules = show_all(RULES, len(RULES))
                raise ValueError(f"bw is a number or one of {rules}; not {show(self.bw)}.")
        elif self.bw is not None:
            self._settle(bw=number_option("bw", self.bw, positive=True))
        if self.adjust is not None:
            self._settle(adjust=number_option("adjust", self.adjust, positive=True))
        if self.bounds is not None:
            self._settle(bounds=_checked_bounds(self.bounds))

    @property
    def _bounds(self) -> tuple[float, float]:
        return _checked_bounds(self.bounds or (None, None))

    @property
    def support(self) -> Support:
        return Support(*self._bounds)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Samples:
        numbers = table.numbers(names)
        groups.sort(groups.codes)

        def of_column(j: int) -> Samples:
            block = numbers.read(EVERY, slice(j, j + 1))
            refuse_outside(block, self._bounds)
            ordered = Points(groups.sort(block.values[0]), groups.sorted_weights)
            moments = Moments(*np.zeros((3, groups.n_classes, 1)))
            samples = [NO_SAMPLE] * groups.n_classes
            for k, rows in groups.runs():
                points = ordered[rows]
                points = points if block.missing is None else points[~np.isnan(points.values)]
                if len(points):
                    count, mean, squares = points.moments()
                    moments.count[k], moments.mean[k], moments.squares[k] = count, mean, squares
                    samples[k] = self._settled(points, count, squares)
            return Samples(moments, (tuple(samples),))

        columns = parallel.run(of_column, range(len(names)), numbers.cells)
        moments = Moments.side_by_side([column.moments for column in columns])
        return Samples(moments, tuple(column.columns[0] for column in columns))

    def _settled(self, points: Points, count: float, squares: float) -> Sample:
        """Choose the bandwidth while all the points are at hand, then condense them for it."""
        if not isinstance(self.bw, str):
            bandwidth = self.bw or 0.0
        elif count > 1 and 1e-280 < squares < inf:
            bandwidth = RULES[self.bw.lower()](points, count, float(np.sqrt(squares / (count - 1))))
        else:
            bandwidth = 0.0
        bandwidth *= self.adjust or 1
        # A rectangular kernel's edge cuts through a cell, so its cells must be far lighter.
        share = 0.002 if self.kernel == "rectangular" else 0.05
        return Sample(condense(points, bandwidth, share), bandwidth)

    def _tidied(self, samples: Samples, largest_heap: int) -> Samples:
        """With every heap of merged points that is over `largest_heap` settled and bounded."""
        count, squares = samples.moments.count, samples.moments.squares

        def tidy(j: int) -> tuple[Sample, ...]:
            return tuple(
                self._bounded(sample, count[k, j], squares[k, j])
                if sample.bandwidth is None and len(sample.points) > largest_heap
                else sample
                for k, sample in enumerate(samples.columns[j])
            )

        cells = sum(len(x.points) for column in samples.columns for x in column)
        return Samples(samples.moments, tuple(parallel.run(tidy, range(count.shape[1]), cells)))

    def _bounded(self, heap: Sample, count: float, squares: float) -> Sample:
        sample = self._settled(heap.points, count, squares)
        return Sample(bounded(sample.points, sample.bandwidth or 1), sample.bandwidth)

    def merge(self, first: Samples, second: Samples) -> Samples:
        return self._tidied(first.merge(second), _LARGEST_HEAP)

    def estimate(self, summary: Samples, context: Context) -> KernelEstimate:
        spreads = class_spreads(summary.moments, context, spread_given=not isinstance(self.bw, str))
        columns: list[list[Sample]] = []
        for j, column in enumerate(self._tidied(summary, 0).columns):
            columns.append([])
            for k in np.flatnonzero(context.present & spreads.informative[j]):
                sample = column[k]
                if spreads.pooled[k, j]:
                    count, squares = spreads.overall.count[0, j], spreads.overall.squares[0, j]
                    sample = self._bounded(reduce(Sample.merge, column), count, squares)
                # A class without a spread of its own gets nrd0's bandwidth for the repaired one.
                usual = 0.9 * spreads.sd[k, j] * sample.points.total() ** -0.2 * (self.adjust or 1)
                columns[j].append(Sample(sample.points, sample.bandwidth or usual))
        kernel = KERNELS[self.kernel or "gaussian"]
        return KernelEstimate(context, columns, kernel, self._bounds, spreads.overall)


def _checked_bounds(bounds: Any) -> tuple[float, float]:
    try:
        low, high = bounds
        low, high = -inf if low is None else float(low), inf if high is None else float(high)
    except (TypeError, ValueError):
        low = high = 0
    if not low < high:
        raise ValueError(f"bounds must be (low, high), such as (0, None); not {show(bounds)}.")
    return low, high

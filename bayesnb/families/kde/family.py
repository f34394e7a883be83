"""Kernel densities."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import inf
from typing import Any

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import where
from bayesnb.core.errors import show, show_all
from bayesnb.core.types import Bandwidth, KernelName
from bayesnb.data.numbers import EVERY
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, number_option
from bayesnb.families.kde.bandwidth import RULES
from bayesnb.families.kde.estimate import KernelEstimate, refuse_outside
from bayesnb.families.kde.keeping import Keeper
from bayesnb.families.kde.kernels import KERNELS
from bayesnb.families.repairs import class_spreads
from bayesnb.families.support import Support
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import NO_SAMPLE, Sample, Samples

BLURRED = (
    "Later rows of {} are so much less spread out than earlier ones that the earlier ones were "
    "kept too coarsely, and posteriors may be off by over 0.01. Shuffle the rows, fit them in one "
    "piece, or give bw a number."
)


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

    @property
    def ignores_units(self) -> bool:
        return isinstance(self.bw, str) and self.bounds is None

    @property
    def _keeper(self) -> Keeper:
        return Keeper(KERNELS[self.kernel or "gaussian"], self.bw or 0.0, self.adjust or 1)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Samples:
        numbers = table.numbers(names)
        groups.sort(groups.codes)
        runs, weights = groups.runs(), groups.sorted_weights

        def of_strip(strip: slice) -> Samples:
            block = numbers.read(EVERY, strip)
            refuse_outside(block, self._bounds)
            cells, columns = groups.sort(block.values), []
            for i, values in enumerate(cells):
                has_gaps = block.missing is not None and block.missing[i].any()
                samples = [NO_SAMPLE] * groups.n_classes
                for k, rows in runs:
                    points = Points(values[rows].copy(), None if weights is None else weights[rows])
                    points = points[~np.isnan(points.values)] if has_gaps else points
                    if len(points):
                        samples[k] = Sample(NO_SAMPLE.points, None, pending=(points,))
                columns.append(tuple(samples))
            moments = Moments.of_sorted(cells, block.missing is not None, groups)
            return self._keeper.tidied(Samples(moments, tuple(columns)), len(names))

        strips = parallel.slices(len(names), max(parallel.BLOCK_CELLS // max(table.n_rows, 1), 1))
        return Samples.side_by_side(parallel.run(of_strip, strips, numbers.cells))

    def merge(self, first: Samples, second: Samples) -> Samples:
        return self._keeper.tidied(first.merge(second), len(first.columns))

    def finished(self, summary: Samples) -> Samples:
        return self._keeper.finished(summary)

    def estimate(self, summary: Samples, context: Context) -> KernelEstimate:
        keeper, moments = self._keeper, summary.moments
        spreads = class_spreads(moments, context, spread_given=not isinstance(self.bw, str))
        columns: list[list[Sample]] = [[] for _ in summary.columns]
        blurred = np.zeros(moments.count.shape, dtype=bool)
        for j, k in product(where(spreads.informative), where(context.present)):
            sample = summary.columns[j][k]
            if spreads.pooled[k, j]:
                count, squares = spreads.overall.count[0, j], spreads.overall.squares[0, j]
                sample = keeper.settled(reduce(Sample.merge, summary.columns[j]), count, squares)
            if not sample.bandwidth:
                usual = keeper.usual(spreads.sd[k, j], moments.count[k, j])
                sample = Sample(sample.points, float(usual))
            if sample.resolution:
                blurred[k, j] = keeper.is_blurred(sample)
            columns[j].append(sample)
        context.note_cells(BLURRED, blurred)
        return KernelEstimate(context, columns, keeper, self._bounds, moments, spreads.overall)


def _checked_bounds(bounds: Any) -> tuple[float, float]:
    try:
        low, high = bounds
        low, high = -inf if low is None else float(low), inf if high is None else float(high)
    except (TypeError, ValueError):
        low = high = 0
    if not low < high:
        raise ValueError(f"bounds must be (low, high), such as (0, None); not {show(bounds)}.")
    return low, high

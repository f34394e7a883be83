"""Numbers cut into intervals."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes, show
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.data.numbers import EVERY, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Smoothed
from bayesnb.families.factor_estimate import FactorEstimate
from bayesnb.families.pictures import Picture, Steps
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.points import Points
from bayesnb.summaries.tally import Tally, count_levels
from bayesnb.summaries.values import NO_POINTS, Values


@dataclass(frozen=True)
class binned(Family):
    """A probability for each interval, closed on the right; the outer two are open.

    Parameters
    ----------
    bins : int or sequence of float
        How many bins of equal frequency, or the edges. As in R's ``cut``, n bins have n + 1
        edges; the first and last stand for minus and plus infinity. Tied edges merge.
    laplace : float, optional
        Added to each count.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Species ~ .", nb.datasets.iris(), family=nb.families.binned(3))
    >>> fit.tables["Sepal.Length"].loc["setosa"].to_dict()
    {'(-Inf,5.4]': 0.9, '(5.4,6.3]': 0.1, '(6.3,Inf)': 0.0}
    """

    bins: Any = 10
    laplace: float | None = None

    has_empty_cells = True

    def __post_init__(self) -> None:
        self._settle(laplace=Smoothed(self.laplace).laplace)
        if isinstance(self.bins, Integral) and int(self.bins) >= 2:
            self._settle(bins=int(self.bins))
        elif np.ndim(self.bins) == 1 and np.asarray(self.bins).dtype.kind in "fiu":
            edges = np.unique(np.asarray(self.bins, dtype=np.float64))
            if np.isnan(edges).any() or (len(edges) < 3 and np.isfinite(edges).any()):
                raise ValueError("bins needs three or more edges, the two outer ones included.")
            self._settle(bins=(-np.inf, *edges[1:-1].tolist(), np.inf))
        else:
            raise ValueError(f"bins must be 2 or more, or the edges; not {show(self.bins)}.")
        count = self.bins if self.needs_earlier_pass else len(self.bins) - 1
        limits.enforce(count, limits.BINS, "bins", "Ask for fewer, or use kde().")

    @property
    def needs_earlier_pass(self) -> bool:
        return not isinstance(self.bins, tuple)

    def settled(self, summary: Values | None, j: int) -> binned:
        (points,) = summary.columns[j] if summary else (NO_POINTS,)
        edges = np.unique(points.quantiles(np.arange(1, self.bins) / self.bins)) if points else []
        inner = [edge for edge in map(float, edges) if edge < points.values.max()]
        return replace(self, bins=(-np.inf, *inner, np.inf))

    def is_sound(self, summary: Tally, n_classes: int, n_columns: int) -> bool:
        sizes = {len(levels) + 1 for levels in summary.levels}
        return summary.is_sound(n_classes, n_columns) and sizes == {len(self.bins)}

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Tally | Values:
        if self.needs_earlier_pass:
            return _values(table.numbers(names), groups)
        levels = interval_levels(np.array(self.bins), least_digits=6)
        columns = _codes(table.numbers(names), np.array(self.bins[1:-1]))
        counts = tuple(count_levels(codes, len(levels), groups) for codes in columns)
        return Tally((levels,) * len(names), counts)

    def estimate(self, summary: Tally, context: Context) -> FactorEstimate:
        return _BinnedEstimate(summary, context, np.array(self.bins[1:-1]), self.laplace or 0)


def _values(numbers: Numbers, groups: Groups) -> Values:
    def of_column(j: int) -> tuple[Points, ...]:
        block = numbers.read(EVERY, slice(j, j + 1))
        points = Points(block.values[0], groups.weights)
        return (points if block.missing is None else points[~block.missing[0]],)

    return Values(False, tuple(parallel.run(of_column, range(len(numbers.names)), numbers.cells)))


def _codes(numbers: Numbers, inner_edges: Floats) -> list[Ints]:
    codes = np.empty((len(numbers.names), numbers.n_rows), dtype=np.int16)

    def fill(rows: slice) -> None:
        for strip in numbers.strips():
            values = numbers.read(rows, strip).values
            codes[strip, rows] = interval_codes(values.ravel(), inner_edges).reshape(values.shape)

    parallel.run(fill, parallel.slices(numbers.n_rows, numbers.block_rows), numbers.cells)
    return list(codes)


class _BinnedEstimate(FactorEstimate):
    def __init__(self, tally: Tally, context: Context, inner_edges: Floats, laplace: float) -> None:
        super().__init__(tally, context, [np.full(len(x), laplace) for x in tally.levels])
        self._inner_edges = inner_edges

    def codes(self, table: Table, notes: Notes) -> list[Ints]:
        return _codes(table.numbers(self.context.names), self._inner_edges)

    def picture(self, j: int) -> Picture:
        return Steps(self.table(j), np.array([-np.inf, *self._inner_edges, np.inf]))

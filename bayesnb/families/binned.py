"""Numbers cut into intervals."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.data.numbers import EVERY, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Smoothed
from bayesnb.families.edges import mdl_edges, quantile_edges, quantiles_alike_without
from bayesnb.families.factor_estimate import FactorEstimate
from bayesnb.families.pictures import Picture, Steps
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.points import Points
from bayesnb.summaries.tally import Tally
from bayesnb.summaries.values import NO_POINTS, Values


@dataclass(frozen=True)
class binned(Family):
    """A probability for each interval, closed on the right; the outer two are open.

    Parameters
    ----------
    bins : int, "mdl" or sequence of float
        How many bins of equal frequency; a value that would fill one gets its own. "mdl" cuts
        where the classes change, by Fayyad and Irani's rule. Or the edges: as in R's ``cut``, n
        bins have n + 1, and the first and last stand for minus and plus infinity.
    laplace : float, optional
        Added to each count.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Species ~ .", nb.datasets.iris(), family=nb.families.binned(3))
    >>> fit.tables["Sepal.Length"].loc["setosa"].to_dict()
    {'(-Inf,5.4]': 0.9, '(5.4,6.3]': 0.1, '(6.3,Inf)': 0.0}
    """

    bins: int | Literal["mdl"] | Sequence[float] | Floats = 10
    laplace: float | None = None

    has_empty_cells = True
    # Whether values tied with a quantile go to the side that evens the bins, not to its left.
    symmetric: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self._settle(laplace=Smoothed(self.laplace).laplace)
        if isinstance(self.bins, int | np.integer) and self.bins >= 2:
            self._settle(bins=(count := int(self.bins)))
        elif np.ndim(self.bins) == 1 and np.asarray(self.bins).dtype.kind in "fiu":
            edges = np.unique(np.asarray(self.bins, dtype=np.float64))
            if np.isnan(edges).any() or (len(edges) < 3 and np.isfinite(edges).any()):
                raise ValueError("bins needs three or more edges, the two outer ones included.")
            self._settle(bins=(-np.inf, *edges[1:-1].tolist(), np.inf))
            count = len(edges) - 1
        elif isinstance(self.bins, str) and self.bins == "mdl":
            count = 0
        else:
            raise ValueError(f"bins must be 2 or more, 'mdl' or the edges; not {show(self.bins)}.")
        limits.enforce(count, limits.BINS, "bins", "Ask for fewer, or use kde().")

    @property
    def needs_earlier_pass(self) -> bool:
        return not isinstance(self.bins, tuple)

    def settled(self, summary: Values | None, j: int) -> binned:
        points = summary.columns[j] if summary else (NO_POINTS,)
        if isinstance(self.bins, int):
            inner = quantile_edges(points[0], self.bins, self.symmetric)
        else:
            inner = mdl_edges(points)
        return replace(self, bins=(-np.inf, *inner, np.inf))

    def alike_without(self, x: Floats, weights: Floats) -> Ints | None:
        if not isinstance(self.bins, int) or self.symmetric:
            return None
        return quantiles_alike_without(x, weights, self.bins)

    def as_factors(self, table: Table, names: Sequence[Hashable]) -> list[Factor]:
        return [Factor(x, self._levels) for x in _codes(table.numbers(names), self.edges[1:-1])]

    @cached_property
    def edges(self) -> Floats:
        return np.array(self.bins)

    @cached_property
    def _levels(self) -> Levels:
        return interval_levels(self.edges, least_digits=6)

    def is_sound(self, summary: Tally, n_classes: int, n_columns: int) -> bool:
        sizes = {len(levels) + 1 for levels in summary.levels}
        return summary.is_sound(n_classes, n_columns) and sizes == {len(self.edges)}

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Tally | Values:
        if self.needs_earlier_pass:
            return _values(table.numbers(names), groups, by_class=isinstance(self.bins, str))
        columns = _codes(table.numbers(names), self.edges[1:-1])
        return Tally.of(columns, [self._levels] * len(names), groups)

    def estimate(self, summary: Tally, context: Context) -> FactorEstimate:
        return _BinnedEstimate(summary, context, self.edges[1:-1], self.laplace or 0)


class evenly_binned(binned):
    """For ranking predictors, where the sign of a number must not matter."""

    symmetric = True


def _values(numbers: Numbers, groups: Groups, by_class: bool) -> Values:
    members: list[slice | Ints] = [EVERY]
    if by_class:
        order = groups.sort(np.arange(numbers.n_rows))
        runs = dict(groups.runs())
        members = [order[runs.get(k, slice(0))] for k in range(groups.n_classes)]

    def of_column(j: int) -> tuple[Points, ...]:
        block = numbers.read(EVERY, slice(j, j + 1))
        points = Points(block.values[0], groups.weights)
        every = map(points.__getitem__, members)
        return tuple(every if block.missing is None else (x[~np.isnan(x.values)] for x in every))

    columns = parallel.run(of_column, range(len(numbers.names)), numbers.cells)
    return Values(by_class, tuple(columns))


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

"""Tests of independence within classes, for every pair of predictors at once.

A number is one axis, its ranks, and a factor has an axis for each level. Then the squares of
Spearman's correlation, the correlation ratio and phi are one sum over a pair's axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.evaluate.assumptions.samples import ClassSample

LEVELS = 12
# A number with this share of its rows at one value is too lumpy for a test of ranks.
_MOSTLY_TIED = 2 / 3
_BLOCK_ROWS = 4096


class Association(NamedTuple):
    """Each field is a matrix of predictors by predictors. `df` is 0 if there is no test."""

    n: Floats
    effect: Floats
    statistic: Floats
    df: Floats


class _Coded(NamedTuple):
    """Ranks, with 0 for missing; or, if there are `n_levels`, codes with -1 for missing."""

    values: np.ndarray[Any, Any]
    n_levels: int = 0

    def axes(self, rows: slice) -> np.ndarray[Any, Any]:
        values = self.values[None, rows]
        return values == np.arange(self.n_levels)[:, None] if self.n_levels else values

    def observed(self, rows: slice) -> Mask:
        return self.values[rows] >= 0 if self.n_levels else self.values[rows] > 0


def association(samples: Sequence[ClassSample]) -> Association:
    """The classes' chi-squared statistics add up, so opposite signs in two do not cancel."""
    width = len(samples[0].columns)
    n, statistic, df, excess, most = np.zeros((5, width, width))
    for sample in samples:
        with np.errstate(all="ignore"):
            own = _in_class([_coded(x) for x in sample.columns.values()], sample.size)
        # A class counts towards the effect by its size in the data, not in the sample.
        own[3:] *= sample.total / sample.size
        for total, part in zip((n, statistic, df, excess, most), own, strict=True):
            total += part
    effect = np.sqrt(np.clip(excess / np.where(most > 0, most, np.nan), 0, 1))
    return Association(n, effect, np.where(df > 0, statistic, np.nan), df)


def _coded(column: np.ndarray[Any, Any]) -> _Coded:
    is_number = column.dtype.kind == "f"
    known = ~np.isnan(column) if is_number else column >= 0
    _, positions, counts = np.unique(column[known], return_inverse=True, return_counts=True)
    if is_number and counts.max(initial=0) < _MOSTLY_TIED * len(positions):
        ranks = np.zeros(len(column))
        ranks[known] = (np.cumsum(counts) - (counts - 1) / 2)[positions]
        return _Coded(ranks)
    groups = _merged_levels(counts, 2 if is_number else LEVELS)
    codes = np.full(len(column), -1, dtype=np.int8)
    codes[known] = groups[positions]
    return _Coded(codes, int(groups.max(initial=0)) + 1)


def _merged_levels(counts: Ints, most: int) -> Ints:
    """A group for each level. Groups of sqrt(5 n) rows keep a table's expected counts at 5."""
    order, total = np.argsort(-counts, kind="stable"), counts.sum()
    reach = np.cumsum(counts[order])
    for least in (np.sqrt(5 * total), total / most):
        starts: list[int] = []
        taken = 0
        while taken < total and total - taken >= least and len(starts) <= most:
            starts.append(int(reach.searchsorted(taken, "right")))
            taken = int(reach[reach.searchsorted(taken + least)])
        if len(starts) <= most:
            break
    groups = np.empty(len(counts), dtype=np.intp)
    # The commonest level can always be set against the rest.
    groups[order] = np.searchsorted(starts[1:] or [1], np.arange(len(counts)), "right")
    return groups


def _in_class(columns: list[_Coded], n_rows: int) -> Floats:
    """Rows, statistic, df, and association beyond chance with its largest possible value."""
    widths = [column.n_levels or 1 for column in columns]
    starts, owner = np.cumsum(widths) - widths, np.repeat(np.arange(len(columns)), widths)
    is_factor = np.array([column.n_levels > 0 for column in columns])

    def by_column(per_axis: Floats | Mask) -> Floats:
        return np.add.reduceat(per_axis, starts, axis=0, dtype=np.float64)

    def by_pair(per_axes: Floats) -> Floats:
        return by_column(by_column(np.where(np.isfinite(per_axes), per_axes, 0)).T)

    def crossed(margins: Floats) -> Floats:
        return margins[:, owner] * margins[:, owner].T

    n, sums, squares, products = _pairwise_sums(columns, n_rows)
    spread = np.where(is_factor[owner, None], sums, squares - sums**2 / n[owner])
    varies = spread > 1e-12 * squares
    spread = np.where(varies, spread, np.nan)
    free = np.maximum(by_column(varies) - is_factor[:, None], 0)
    df = free * free.T
    expected = crossed(sums) / n[np.ix_(owner, owner)]
    score = (n - 1) * by_pair((products - expected) ** 2 / crossed(spread))
    # In the far tail of a thin table, G with Williams's correction holds and Pearson's does not.
    thinness = n * by_column(np.where(varies, 1 / spread, 0)) - 1
    g = 2 * by_pair(products * np.log(products / expected))
    g /= 1 + thinness * thinness.T / (6 * n * df)
    statistic = np.where(is_factor & is_factor[:, None], np.maximum(g, 0), score)
    parts = [n, statistic, df, score - df, (n - 1) * np.minimum(free, free.T) - df]
    return np.where((df > 0) & (n > 2), parts, 0)


def _pairwise_sums(columns: list[_Coded], n_rows: int) -> list[Floats]:
    """Rows that two columns share; each axis's sum and squares where a column is; products."""
    totals: list[Any] = [0.0] * 4
    for rows in parallel.slices(n_rows, _BLOCK_ROWS):
        axes = np.concatenate([column.axes(rows) for column in columns], dtype=np.float64)
        seen = np.array([column.observed(rows) for column in columns], dtype=np.float64)
        parts = seen @ seen.T, axes @ seen.T, axes**2 @ seen.T, axes @ axes.T
        totals = list(map(np.add, totals, parts))
    return totals

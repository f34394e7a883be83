"""Each predictor in fine cells, which every later step reads or coarsens."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.smoothing import mid_ranks, presence, standard_scores
from bayesnb.families.edges import x_log_x
from bayesnb.fitting.auto.cases import Cases

_FINE_CELLS = 40
_MOST_SUPERVISED = 16
_CUTS_AT_ONCE = 2048
_HEAP = 0.05
# A value in the very middle of a gap then falls on the same side in any units.
_ACROSS_GAP = 0.5 + 2.0**-20
_MOST_ORDERED_LEVELS = 64


class Coarse(NamedTuple):
    """Some `cells` of a predictor, and each case's code in them."""

    cells: Cells
    codes: Ints


@dataclass(frozen=True)
class Predictor:
    """A number has `edges` and a factor `levels`. The last of the `counts` is of missing values.

    `breaks` are the cells that start where the classes change.
    """

    name: Hashable
    codes: Ints
    counts: Floats
    centres: Floats
    edges: Floats
    breaks: Ints
    levels: Levels | None = None

    @cached_property
    def sizes(self) -> Floats:
        return self.counts[:, :-1].sum(axis=0)

    @cached_property
    def n_values(self) -> int:
        return int(np.count_nonzero(self.sizes))

    @cached_property
    def ranks(self) -> Floats:
        return mid_ranks(self.sizes)

    @cached_property
    def normal_scores(self) -> Floats:
        from scipy.special import ndtri

        return standard_scores(ndtri(self.ranks.clip(1e-9, 1 - 1e-9)), self.sizes, np.inf)

    @property
    def is_measured(self) -> bool:
        return self.levels is None and self.n_values > 2

    @cached_property
    def is_patchy(self) -> bool:
        """Whether so many values are missing that the weights allow for their being filled in."""
        return bool(self.sizes.sum() < 0.995 * self.counts.sum())

    @property
    def is_ordered(self) -> bool:
        if self.levels is None:
            return True
        return self.levels.ordered and len(self.levels) <= _MOST_ORDERED_LEVELS

    @cached_property
    def missing_matters(self) -> bool:
        if not self.counts[:, -1].any():
            return False
        counts = presence(self.counts[:, :-1], self.counts[:, -1])
        return _information(counts) > (len(counts) - 1) / 2 + 2

    @property
    def information(self) -> float:
        return _information(self.counts)

    def commonest(self, most: int) -> Ints:
        """A factor's levels, in their own order."""
        return np.sort(np.argsort(-self.sizes, kind="stable")[: min(most, self.n_values)])

    def coarse(self, groups: int, most_levels: int, at_breaks: bool = False) -> Coarse:
        """A number in about this many even `groups`, or a factor's commonest levels."""
        size = len(self.sizes)
        if self.levels is None:
            starts = np.flatnonzero(np.diff((self.ranks * groups).astype(int))) + 1
            starts = np.union1d(starts, self.breaks) if at_breaks else starts
            starts = np.arange(1, size) if size <= groups + 1 else starts
            cells = Cells(tuple(self.edges[starts - 1].tolist()), missing=self.missing_matters)
            lookup = np.append(starts.searchsorted(np.arange(size), "right"), len(starts) + 1)
        else:
            kept = self.commonest(most_levels)
            labels = tuple(self.levels.labels[i] for i in kept.tolist())
            cells = Cells(labels=labels, missing=self.missing_matters)
            lookup = np.full(size + 1, cells.size)
            lookup[kept], lookup[-1] = np.arange(len(kept)), len(kept)
        return Coarse(cells, lookup.astype(np.int16).take(self.codes))


def read_predictor(cases: Cases, name: Hashable, kind: Kind) -> Predictor:
    table, none = cases.rows.table, np.zeros(0, np.intp)
    if kind != "number":
        (factor,) = table.factors([name])
        size = len(factor.levels)
        codes: Ints = factor.codes.astype(np.int32) % (size + 1)
        counts, centres = cases.count(codes, size + 1), np.arange(size, dtype=np.float64)
        return Predictor(name, codes, counts, centres, centres[:0], none, factor.levels)
    distinct, codes = np.unique(table.numbers([name]).read().values[0], return_inverse=True)
    distinct = distinct[~np.isnan(distinct)]
    if len(distinct) < 2:
        codes = np.where(codes < len(distinct), 0, 1)
        return Predictor(name, codes, cases.count(codes, 2), np.zeros(1), distinct[:0], none)
    each = cases.count(codes, len(distinct) + 1)
    sizes, breaks = each[:, :-1].sum(axis=0), _breaks(each[:, :-1])
    starts = _fine_starts(sizes, breaks)
    low, high, firsts = distinct[starts - 1], distinct[starts], np.append(0, starts)
    edges = low + (high - low) * _ACROSS_GAP
    cells = np.arange(len(starts) + 2).repeat(np.diff([*firsts, len(distinct), len(distinct) + 1]))
    counts = np.add.reduceat(each, np.append(firsts, len(distinct)), axis=1)
    above = np.add.reduceat((distinct - distinct[firsts][cells[:-1]]) * sizes, firsts)
    return Predictor(
        name,
        cells.astype(np.int16).take(codes),
        counts,
        distinct[firsts] + above / counts[:, :-1].sum(axis=0),
        np.where(edges < high, edges, low),
        starts.searchsorted(breaks) + 1,
    )


def _fine_starts(sizes: Floats, breaks: Ints) -> Ints:
    """The distinct values that start a cell. Cells are finest in the tails; a heap has its own."""
    if len(sizes) <= _FINE_CELLS:
        return np.arange(1, len(sizes))
    shares = sizes.cumsum() / sizes.sum()
    quantiles = (1 - np.cos(np.linspace(0, np.pi, _FINE_CELLS + 1)[1:-1])) / 2
    heaps = np.flatnonzero(sizes > _HEAP * sizes.sum())
    starts = np.concatenate([shares.searchsorted(quantiles) + 1, breaks, heaps, heaps + 1])
    return np.unique(starts[(starts > 0) & (starts < len(sizes))])


def _log_likelihood(counts: Floats) -> Floats:
    """Of each cell's classes under its own proportions."""
    return x_log_x(counts).sum(axis=0) - x_log_x(counts.sum(axis=0))


def _information(counts: Floats) -> float:
    """What knowing the cell adds to the log likelihood of these very rows."""
    return float(_log_likelihood(counts).sum() - _log_likelihood(counts.sum(axis=1)))


def _breaks(counts: Floats) -> Ints:
    """Cut in two while that gains more than the best of as many cuts would by chance."""
    below = np.zeros((len(counts), counts.shape[1] + 1))
    counts.cumsum(axis=1, out=below[:, 1:])
    found: list[int] = []
    spans = [(0, counts.shape[1])]
    for start, stop in spans:
        whole = below[:, stop] - below[:, start]
        n_classes = np.count_nonzero(whole)
        if stop - start < 2 or n_classes < 2 or len(found) == _MOST_SUPERVISED:
            continue
        cut, fit = _best_cut(below, start, stop)
        if fit - _log_likelihood(whole) > np.log(stop - start) + 1.5 * n_classes - 0.5:
            found.append(cut)
            spans += [(start, cut), (cut, stop)]
    return np.array(sorted(found), np.intp)


def _best_cut(below: Floats, start: int, stop: int) -> tuple[int, float]:
    """And its log likelihood. Of very many, some are tried, and then all those around the best."""
    first, last = start + 1, stop
    while True:
        step = -(-(last - first) // _CUTS_AT_ONCE)
        left = below[:, first:last:step] - below[:, start, None]
        right = (below[:, stop] - below[:, start])[:, None] - left
        fits = _log_likelihood(left) + _log_likelihood(right)
        best = first + step * int(fits.argmax())
        if step == 1:
            return best, float(fits.max())
        first, last = max(best - 4 * step, first), min(best + 4 * step, last)

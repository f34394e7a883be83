"""Chow and Liu's tree: each predictor's parent is the one that tells most of it within classes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from math import prod, sqrt
from operator import mul
from typing import NamedTuple

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints, starts_of, where
from bayesnb.data.columns import Factor
from bayesnb.families.edges import x_log_x
from bayesnb.summaries.groups import Groups

_MOST_PACKED, _DEEPEST_PACK = 128, 6


def spanning_tree(factors: Sequence[Factor], groups: Groups, root: int) -> dict[int, int]:
    """The parent of each factor but `root`, by position. Ties go to the earlier factor."""
    gains = _conditional_information(factors, groups).round(9)
    parents: dict[int, int] = {}
    best, nearest = gains[root].copy(), np.full(len(factors), root)
    outside = np.arange(len(factors)) != root
    while outside.any():
        child = int(np.where(outside, best, -np.inf).argmax())
        parents[child], outside[child] = int(nearest[child]), False
        nearest[gains[child] > best] = child
        np.maximum(best, gains[child], out=best)
    return dict(sorted(parents.items()))


class _Pack(NamedTuple):
    """A few narrow factors that are counted as one, or one factor alone.

    `members` lists the cells of each level in turn, and `sizes` says how many those are. `sums`
    takes the cells to the levels, and then to each factor's rows that are not missing.
    """

    codes: Ints
    n_cells: int
    members: Ints
    sizes: Ints
    sums: Floats | None

    @classmethod
    def of(cls, factors: Sequence[Factor], widths: Sequence[int]) -> _Pack:
        """A factor that is wider than its levels has a last cell for the missing."""
        n_cells, counts = prod(widths), [len(x.levels) for x in factors]
        codes = np.zeros(len(factors[0]), np.min_scalar_type(-n_cells - 1))
        for factor, width, count in zip(factors, widths, counts, strict=True):
            codes *= width
            codes += factor.codes if width == count else factor.codes % np.array([width])
        if len(factors) == 1:
            return cls(codes, n_cells, np.arange(counts[0]), np.ones(counts[0], np.intp), None)
        cells = np.array(np.unravel_index(np.arange(n_cells), widths))
        levels = np.array([level for count in counts for level in range(count)])
        is_member = cells.repeat(counts, axis=0) == levels[:, None]
        sums = np.concatenate([is_member, cells < np.array(counts)[:, None]], dtype=np.float64)
        return cls(codes, n_cells, is_member.nonzero()[1], is_member.sum(axis=1), sums)

    def margins(self, counts: Floats) -> Floats:
        """`sums` of the middle axis."""
        if self.sums is not None:
            return self.sums @ counts
        levels = counts[:, : len(self.members)]
        return np.concatenate([levels, levels.sum(axis=1, keepdims=True)], axis=1)


def _runs(widths: Sequence[int], room: float) -> list[slice]:
    """Runs of factors that have at most `room` cells together, or stand alone."""
    firsts: list[int] = []
    cells = room + 1
    for i, width in enumerate(widths):
        if (cells := cells * width) > room or i - firsts[-1] == _DEEPEST_PACK:
            firsts.append(i)
            cells = width
    return list(starmap(slice, pairwise([*firsts, len(widths)])))


class _Pairs:
    """All packs' cells lie end to end, so that a pack is counted with every later one at once."""

    def __init__(self, factors: Sequence[Factor], groups: Groups) -> None:
        """`factors` have levels, and come in order of how many."""
        widths = [len(x.levels) + int(x.codes.min() < 0) for x in factors]
        size = groups.n_classes * max(map(mul, widths, [*accumulate(widths[:0:-1])][::-1]))
        limits.enforce(size, limits.TABLE_CELLS, "cells in tables of pairs", "Merge rare levels.")
        # The table of two packs must stay small, both beside the rows and for the cache.
        self.runs = _runs(widths, min(sqrt(len(groups.codes) / groups.n_classes), _MOST_PACKED))
        self._groups, self._packs = groups, [_Pack.of(factors[x], widths[x]) for x in self.runs]
        self._first_cells = firsts = starts_of(np.array([x.n_cells for x in self._packs]))
        self._first_levels = starts_of(np.array([len(x.levels) for x in factors]))
        self._first_members = starts_of(np.concatenate([x.sizes for x in self._packs]))
        self._members = np.concatenate([x.members + firsts[a] for a, x in enumerate(self._packs)])
        self._cells = np.array([x.codes for x in self._packs], np.int32)
        self._cells += firsts[:-1, None].astype(np.int32)

    def _counts(self, a: int, b: int) -> Floats:
        """Classes by the cells of pack a, by those of every pack from b on."""
        groups, pack, firsts = self._groups, self._packs[a], self._first_cells.tolist()
        counts = groups.counter((groups.n_classes, pack.n_cells, firsts[-1] - firsts[b]))
        later = self._cells[min(a + 1, len(self._packs) - 1) :]
        for rows in parallel.slices(len(groups.codes), max(parallel.BLOCK_CELLS // len(later), 1)):
            own = groups.codes[rows].astype(np.int32) * pack.n_cells + pack.codes[rows]
            keys = later[:, rows] + (own * counts.shape[2] - firsts[b])
            groups[rows].count(counts.ravel(), keys)
        if a == b < len(self._packs) - 1:
            # Its table with itself needs no counting: any other has the diagonal for a margin.
            cells = np.arange(pack.n_cells)
            counts[:, cells, cells] = counts[:, :, len(cells) : firsts[a + 2] - firsts[a]].sum(
                axis=2
            )
        return counts.astype(np.float64, copy=False)

    def gains(self, a: int) -> Floats:
        """The factors of pack a, by the later factors and perhaps by themselves before those."""
        pack, run = self._packs[a], self.runs[a]
        if (b := a + (pack.sums is None)) == len(self._packs):
            return np.zeros((1, 0))
        own = self._first_levels[run.start : run.stop + 1] - self._first_levels[run.start]
        later = self._first_levels[self.runs[b].start : -1]
        starts, later = self._first_members[later[0] : -1], later - later[0]
        members = self._members[starts[0] :] - self._first_cells[b]
        table = pack.margins(self._counts(a, b)).take(members, axis=2)
        if len(members) > len(starts):
            table = np.add.reduceat(table, starts - starts[0], axis=2)
        sums = np.add.reduceat(x_log_x(table).sum(axis=0), later, axis=1)
        sums -= x_log_x(np.add.reduceat(table, later, axis=2)).sum(axis=0)
        gains: Floats = np.add.reduceat(sums[: own[-1]], own[:-1]) - sums[own[-1] :]
        return gains


def _conditional_information(factors: Sequence[Factor], groups: Groups) -> Floats:
    """For each pair, the log likelihood that joining them gains in the rows that have both."""
    sizes = [len(x.levels) for x in factors]
    order = sorted(where(sizes), key=sizes.__getitem__)
    gains = np.zeros((len(factors), len(factors)))
    if len(order) > 1:
        pairs, found = _Pairs([factors[j] for j in order], groups), np.zeros((len(order),) * 2)
        cells = len(groups.codes) * len(pairs.runs) ** 2 // 4
        each = parallel.run(pairs.gains, range(len(pairs.runs)), cells)
        for run, own in zip(pairs.runs, each, strict=True):
            found[run, len(order) - own.shape[1] :] = own
        found = np.triu(found, 1)
        gains[np.ix_(order, order)] = (found + found.T) / groups.totals().sum()
    return gains

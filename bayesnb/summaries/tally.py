"""How often each level of a factor occurs in each class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import prod

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather
from bayesnb.summaries.groups import Groups

NO_LEVELS = Levels((), "coded")
_CELLS_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class Tally(Summary):
    """For each column, its levels and an array of classes by levels."""

    levels: tuple[Levels, ...]
    counts: tuple[Floats, ...]

    @classmethod
    def of(cls, codes: Sequence[Ints], levels: Sequence[Levels], groups: Groups) -> Tally:
        tables = count_tables([(x,) for x in codes], [(len(x.labels),) for x in levels], groups)
        return cls(tuple(levels), tuple([table[:, 1:] for table in tables]))

    def merge(self, other: Tally) -> Tally:
        return self.merge_all([other])

    def merge_all(self, others: Sequence[Tally]) -> Tally:
        levels, counts = [], []
        for j, own in enumerate(self.counts):
            union, more = self.levels[j], [x.counts[j] for x in others]
            if all(x.levels[j] == union for x in others):
                total = sum(more, own)
            else:
                union, (here, *places) = union.joined(*[x.levels[j] for x in others])
                total = np.zeros((len(own), len(union)))
                total[:, here] = own
                for added, there in zip(more, places, strict=True):
                    total[:, there] += added
            levels.append(union)
            counts.append(total)
        return Tally(tuple(levels), tuple(counts))

    def arranged(self, classes: Ints, columns: Ints) -> Tally:
        levels = tuple(self.levels[j] if j >= 0 else NO_LEVELS for j in columns)
        counts = [self.counts[j] if j >= 0 else np.zeros((len(classes), 0)) for j in columns]
        return Tally(
            levels,
            tuple(
                gather(own, classes, np.arange(own.shape[1]))
                if own.size
                else np.zeros((len(classes), own.shape[1]))
                for own in counts
            ),
        )

    def column(self, j: int) -> Tally:
        return Tally(self.levels[j : j + 1], self.counts[j : j + 1])

    @classmethod
    def side_by_side(cls, strips: Sequence[Tally]) -> Tally:
        levels = tuple(levels for strip in strips for levels in strip.levels)
        return cls(levels, tuple(counts for strip in strips for counts in strip.counts))

    def observed(self) -> Floats:
        columns = np.arange(len(self.counts)).repeat([own.shape[1] for own in self.counts])
        totals = np.concatenate(self.counts, axis=1).sum(axis=0)
        return np.bincount(columns, totals, len(self.counts)).astype(np.float64)

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return len(self.levels) == len(self.counts) == n_columns and all(
            counts.shape == (n_classes, len(set(levels.labels))) == (n_classes, len(levels))
            and (counts >= 0).all()
            for levels, counts in zip(self.levels, self.counts, strict=True)
        )

    def factors(self) -> Mapping[int, Levels]:
        return dict(enumerate(self.levels))

    def level_totals(self, j: int) -> Floats:
        return self.counts[j].sum(axis=0)


def count_levels(codes: Ints, n_levels: int, groups: Groups) -> Floats:
    """Classes by levels; the code -1 is not counted."""
    return _count([(codes,)], [(n_levels,)], groups)[0][:, 1:]


def count_tables(
    codes: Sequence[Sequence[Ints]], n_levels: Sequence[Sequence[int]], groups: Groups
) -> list[Floats]:
    """For each table, classes by the codes of each of its sides, from -1."""
    n_rows = len(groups.codes)
    strips = parallel.slices(len(codes), max(_CELLS_AT_ONCE // max(n_rows, 1), 1))
    found = parallel.run(
        lambda at: _count(codes[at], n_levels[at], groups), strips, n_rows * len(codes)
    )
    return [table for strip in found for table in strip]


def _count(
    codes: Sequence[Sequence[Ints]], n_levels: Sequence[Sequence[int]], groups: Groups
) -> list[Floats]:
    """The tables are counted as one, whose cells are all of theirs."""
    shapes = [[count + 1 for count in own] for own in n_levels]
    sizes, n_classes = list(map(prod, shapes)), groups.n_classes
    remedy = "Merge rare levels or classes."
    limits.enforce(n_classes * max(sizes), limits.TABLE_CELLS, "cells in one table", remedy)
    *starts, total = accumulate(sizes, initial=0)
    counts, key_type = groups.counter(n_classes * total), np.min_scalar_type(-n_classes * total - 1)
    widths = np.array(shapes, key_type).T[:, :, None]
    origins = np.array([start + 1 for start in starts], key_type)[:, None]
    for rows in parallel.slices(len(groups.codes), parallel.BLOCK_CELLS):
        keys, *others = (
            np.array([x[rows] for x in side], key_type) for side in zip(*codes, strict=True)
        )
        for side, width in zip(others, widths[1:], strict=True):
            keys += 1
            keys *= width
            keys += side
        keys += origins
        keys += groups.codes[rows].astype(key_type) * total
        groups[rows].count(counts, keys)
    every = counts.astype(np.float64, copy=False).reshape(n_classes, total)
    return [
        every[:, start : start + size].reshape(n_classes, *shape)
        for start, size, shape in zip(starts, sizes, shapes, strict=True)
    ]

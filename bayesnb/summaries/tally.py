"""How often each level of a factor occurs in each class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather
from bayesnb.summaries.groups import Groups

NO_LEVELS = Levels((), "coded")


@dataclass(frozen=True)
class Tally(Summary):
    """For each column, its levels and an array of classes by levels."""

    levels: tuple[Levels, ...]
    counts: tuple[Floats, ...]

    def merge(self, other: Tally) -> Tally:
        levels, counts = [], []
        for j, (own, more) in enumerate(zip(self.counts, other.counts, strict=True)):
            union, here, there = self.levels[j].joined(other.levels[j])
            if union.labels is self.levels[j].labels:
                total = own.copy()
            else:
                total = np.zeros((len(own), len(union)))
                total[:, here] = own
            total[:, there] += more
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
        return np.array([counts.sum() for counts in self.counts])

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
    return count_codes([codes], [n_levels], groups)[:, 1:]


def count_codes(columns: Sequence[Ints], n_levels: Sequence[int], groups: Groups) -> Floats:
    """Classes by each column's codes, from -1. A column may be a stack of codes for each row."""
    shape = groups.n_classes, *[count + 1 for count in n_levels]
    size = prod(shape)
    limits.enforce(size, limits.TABLE_CELLS, "cells in one table", "Merge rare levels or classes.")
    counts, key_type = groups.counter(size), np.int16 if size < 1 << 15 else np.int32
    for rows in parallel.slices(len(groups.codes), parallel.BLOCK_CELLS):
        keys: Ints = groups.codes[rows].astype(key_type)
        for codes, width in zip(columns, shape[1:], strict=True):
            keys = keys * width + 1 + codes[..., rows]
        groups[rows].count(counts, keys)
    return counts.astype(np.float64, copy=False).reshape(shape)

"""A summary of many labels, with small ones that wait to be merged into it.

A merge copies every label. One for each chunk would square the work of a long stream, so the
chunks wait until they are worth it, and then go in together.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary

# A summary takes as much memory as this many labels, however few it has.
_OVERHEAD = 50


@dataclass(frozen=True)
class Backlog(Summary):
    """`room` is how many more labels may wait, and `weights` is `observed` of all."""

    large: Summary
    waiting: tuple[Summary, ...]
    room: int
    weights: Floats

    @classmethod
    def of(cls, large: Summary) -> Backlog:
        return cls(large, (), large.n_labels() // 2, large.observed())

    def merge(self, other: Summary) -> Backlog:
        more, room = other.observed(), self.room - other.n_labels() - _OVERHEAD
        longer = Backlog(self.large, (*self.waiting, other), room, self.weights + more)
        # A column's first values do not wait, as later ones are checked against its `factors`.
        is_due = room < 0 or more[self.weights == 0].any()
        return Backlog.of(longer.merged()) if is_due else longer

    def merged(self) -> Summary:
        return self.large.merge_all(self.waiting) if self.waiting else self.large

    def arranged(self, classes: Ints, columns: Ints) -> Backlog:
        return Backlog.of(self.merged().arranged(classes, columns))

    def observed(self) -> Floats:
        return self.weights

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return self.merged().is_sound(n_classes, n_columns)

    def factors(self) -> Mapping[int, Levels]:
        """Without the levels that wait."""
        return self.large.factors()

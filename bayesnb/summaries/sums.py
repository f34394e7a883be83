"""Totals of counts."""

from __future__ import annotations

from dataclasses import dataclass

from bayesnb.core.arrays import Floats
from bayesnb.summaries.base import ArraySummary


@dataclass(frozen=True)
class Sums(ArraySummary):
    """The weighted `total` of the `count` cells that are not missing."""

    total: Floats

    def merge(self, other: Sums) -> Sums:
        return Sums(self.count + other.count, self.total + other.total)

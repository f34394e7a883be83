"""Totals of counts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.summaries.base import ArraySummary


@dataclass(frozen=True)
class Sums(ArraySummary):
    """The weighted `total` of the `count` cells that are not missing."""

    total: Floats

    def merge(self, other: Sums) -> Sums:
        return Sums(self.count + other.count, self.total + other.total)


def remainder(whole: Floats, part: Floats) -> Floats:
    """`whole` less `part`, or 0 if that is only rounding: fractions do not cancel exactly."""
    left = whole - part
    np.copyto(left, 0, where=left <= 1e-12 * whole)
    return left

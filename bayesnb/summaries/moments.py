"""Counts, means and centred sums of squares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Mask
from bayesnb.summaries.base import ArraySummary
from bayesnb.summaries.groups import Groups


@dataclass(frozen=True)
class Moments(ArraySummary):
    """`squares` is exactly 0, and `mean` the very value, where a class is constant."""

    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats, missing: Mask | None, groups: Groups) -> Moments:
        return cls.of_sorted(groups.sort(values), missing is not None, groups)

    @classmethod
    def of_sorted(cls, cells: Floats, has_gaps: bool, groups: Groups) -> Moments:
        """Of cells in class order, which are used up."""
        count, mean, deviations = _centre_sorted(cells, has_gaps, groups)
        return cls(count, mean, groups.sums(np.square(deviations, out=deviations)))

    def merge(self, other: Moments) -> Moments:
        count, mean, gap, leverage = merge_means(self.count, self.mean, other.count, other.mean)
        return Moments(count, mean, self.squares + other.squares + gap * leverage * gap)

    def overall(self) -> Moments:
        """All classes as one."""
        count = self.count.sum(axis=0, keepdims=True)
        # Measuring from the heaviest class keeps a constant exact.
        origin = self.mean[self.count.argmax(axis=0), np.arange(count.shape[1])]
        gaps = self.mean - origin
        shift = (self.count * gaps).sum(axis=0) / np.where(count > 0, count, 1)
        gaps -= shift
        squares = (self.squares + self.count * gaps * gaps).sum(axis=0, keepdims=True)
        return Moments(count, origin + shift, squares)

    def without(self, values: Floats, groups: Groups) -> Moments:
        """For each row of `values`, its class less that row; NaN where this loses digits."""
        count, mean, squares = (field[groups.codes] for field in vars(self).values())
        weight = 1.0 if groups.weights is None else groups.weights[:, None]
        left, gap = count - weight, values - mean
        remaining = squares - weight * count / left * gap * gap
        remaining[~((remaining >= 1e-3 * squares) & (left > 1))] = np.nan
        return Moments(left, mean - gap * weight / left, remaining)

    def variance(self, ddof: float = 1) -> Floats:
        """NaN where there are too few rows."""
        return self.squares / np.where(self.count > ddof, self.count - ddof, np.nan)


def centre(values: Floats, missing: Mask | None, groups: Groups) -> tuple[Floats, Floats, Floats]:
    """Counts and means, and the cells' deviations from them in class order, 0 if missing."""
    return _centre_sorted(groups.sort(values), missing is not None, groups)


def _centre_sorted(cells: Floats, has_gaps: bool, groups: Groups) -> tuple[Floats, Floats, Floats]:
    # Measuring from one of the class's own values keeps a constant exact at any offset.
    if not has_gaps:
        observed = None
        count = groups.totals()[:, None].repeat(len(cells), axis=1)
        origin = groups.by_class(cells[:, groups.starts])
    else:
        observed = cells == cells
        count = groups.sums(observed)
        origin = np.where(count > 0, groups.by_class(np.fmax.reduceat(cells, groups.starts, 1)), 0)
    groups.subtract(cells, origin)
    if observed is not None:
        np.fmin(cells, 0.0, out=cells)
    shift = groups.sums(cells) / np.where(count > 0, count, 1)
    groups.subtract(cells, shift)
    if observed is not None:
        cells *= observed
    return count, origin + shift, cells


def merge_means(
    count_a: Floats, mean_a: Floats, count_b: Floats, mean_b: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """The joint count and mean, the gap between the means, and that gap's weight in the spread."""
    count = count_a + count_b
    share = count_b / np.where(count > 0, count, 1)
    gap = mean_b - mean_a
    # Stepping from the heavier side keeps an outlier on the lighter one from costing digits.
    mean = np.where(share <= 0.5, mean_a + gap * share, mean_b - gap * (count_a / count))
    return count, mean, gap, count_a * share

"""Positive and negative rows in the order of a score: the area under their curve, and its error.

The error is that of DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the share of the
other side's rows that it is ranked rightly against, ties half. The area is the mean placement of
either side, so its variance is that of two means.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError
from bayesnb.summaries.points import Points


class Ranking(NamedTuple):
    """Infinity, then each distinct score, and the weight of each side's rows that reach it."""

    thresholds: Floats
    hits: Floats
    false_alarms: Floats

    @staticmethod
    def of(scores: Points, sides: tuple[Mask, Mask]) -> Ranking:
        """`sides` are the positive rows and the negative ones."""
        apart = [scores[np.flatnonzero(side)] for side in sides]
        # Sorting values is far quicker than ordering rows, and two sorted runs merge in one pass.
        both = Points.joined(parallel.run(Points.sorted, apart, len(scores)))
        order = both.values.argsort(kind="stable")[::-1]
        ranked, is_hit = both[order], order < len(apart[0])
        last_of_tie = np.flatnonzero(np.append(ranked.values[1:] != ranked.values[:-1], True))
        hits, false_alarms = (
            np.concatenate([[0], np.cumsum(ranked.masses() * side)[last_of_tie]])
            for side in (is_hit, ~is_hit)
        )
        return Ranking(np.concatenate([[np.inf], ranked.values[last_of_tie]]), hits, false_alarms)

    @property
    def auc(self) -> float:
        found = self.hits[1:] + self.hits[:-1]
        return float(
            np.diff(self.false_alarms) @ found / (2 * self.hits[-1] * self.false_alarms[-1])
        )

    def placements(self) -> tuple[Points, Points]:
        """Those of the positive rows and of the negative ones at each distinct score."""
        alarms, found = ((x[1:] + x[:-1]) / (2 * x[-1]) for x in (self.false_alarms, self.hits))
        return Points(1 - alarms, np.diff(self.hits)), Points(found, np.diff(self.false_alarms))

    def placements_of(self, scores: Floats, sides: tuple[Mask, Mask]) -> list[Floats]:
        """Those of each positive row, and of each negative one."""
        rising = self.thresholds[:0:-1]
        return [
            by_score.values[::-1][rising.searchsorted(scores[side])]
            for by_score, side in zip(self.placements(), sides, strict=True)
        ]


def delong_error(sides: Iterable[Points]) -> float:
    """From each side's placements, or from the differences between two curves' placements."""
    counts, _, squares = np.transpose([side.moments() for side in sides])
    if counts.min() < 2:
        raise DataError(
            "The error of an AUC needs two or more positive rows, and as many negative. Weights "
            "count as frequencies."
        )
    return float(np.sqrt((squares / (counts - 1) / counts).sum()))

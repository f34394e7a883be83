"""Presence and absence."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Parameters, Smoothed
from bayesnb.families.numeric import Adder, NumericEstimate, sum_counts
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import log_cells, pool_absent
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import by_term, counted, of_share
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums


@dataclass(frozen=True)
class bernoulli(Smoothed, Family):
    """The chance that a column is present: true, 1, or any count above 0. Takes sparse data.

    Parameters
    ----------
    laplace : float, optional
        Added to the counts of presence and of absence.

    Examples
    --------
    >>> import bayesnb as nb
    >>> words = {"free": [1, 1, 0, 0], "agenda": [0, 1, 1, 1]}
    >>> fit = nb.naive_bayes(words, ["spam", "spam", "ham", "ham"], family="bernoulli", laplace=1)
    >>> fit.tables["free"].loc["spam"].tolist()
    [0.25, 0.75]
    """

    kinds = ("number", "flag")
    support = Support(0, reads="presence")
    has_empty_cells = True

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        return sum_counts(table.numbers(names), groups, _presence)

    def estimate(self, summary: Sums, context: Context) -> NumericEstimate:
        return _BernoulliEstimate(summary, context, self.laplace or 0)


def _presence(block: Block) -> Floats:
    block.refuse(block.values < 0, "The Bernoulli family needs 0 for absent, or more for present.")
    return (block.values > 0).astype(np.float64)


class _BernoulliEstimate(NumericEstimate):
    skips_zeros = True

    def __init__(self, sums: Sums, context: Context, laplace: float) -> None:
        super().__init__(context)
        count, present = pool_absent(sums.count, sums.total, context)
        # Fractional weights do not cancel exactly.
        absent = np.where(count - present > 1e-12 * count, count - present, 0)
        self._trials = counted(sums.count) + 2 * laplace
        self._chances = [(cells + laplace) / (count + 2 * laplace) for cells in (absent, present)]
        (log_absent, _), (log_present, self.unseen) = (
            log_cells(chances, count, context) for chances in self._chances
        )
        self._log_absent, self._log_odds = log_absent.T.copy(), (log_present - log_absent).T.copy()

    def score(self, block: Block, add: Adder) -> Floats:
        return add.dot(self._log_odds, _presence(block)) + add.observed(self._log_absent)

    def parameters(self, j: int) -> Parameters:
        return Parameters(np.column_stack([p[:, j] for p in self._chances]), [0, 1], True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return by_term(*(of_share(chances, self._trials, level) for chances in self._chances))

    def picture(self, j: int) -> Picture:
        return Bars(self.table(j).set_axis(["absent", "present"], axis=1))

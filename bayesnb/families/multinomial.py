"""One multinomial distribution across many columns of counts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate, Family, Parameters, Smoothed
from bayesnb.families.numeric import Adder, NumericEstimate, sum_counts
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import log_cells, pool_absent, refuse_extreme
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums


@dataclass(frozen=True)
class multinomial(Smoothed, Family):
    """Each class's share of tokens in each column: one term, "multinomial". Takes sparse data.

    Parameters
    ----------
    laplace : float, optional
        Added to each column's total in each class.

    Examples
    --------
    >>> import bayesnb as nb
    >>> words = {"free": [3, 1, 0, 1], "agenda": [0, 1, 2, 1]}
    >>> fit = nb.naive_bayes(words, ["spam", "spam", "ham", "ham"], family="multinomial")
    >>> fit.tables["multinomial"].loc["spam"].to_dict()
    {'free': 0.8, 'agenda': 0.2}
    """

    support = Support(0, reads="count")
    spans_columns = has_empty_cells = True
    has_margins = False

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        return sum_counts(table.numbers(names), groups, _counts)

    def estimate(self, summary: Sums, context: Context) -> NumericEstimate:
        return _MultinomialEstimate(summary, context, self.laplace or 0)


def _counts(block: Block) -> Floats:
    block.refuse(block.values < 0, "The multinomial family needs counts of 0 or more.")
    return block.zeroed()


class _MultinomialEstimate(NumericEstimate):
    skips_zeros = True

    def __init__(self, sums: Sums, context: Context, laplace: float) -> None:
        super().__init__(context)
        totals, whole = sums.total, replace(context, names=[context.term])
        tokens = totals.sum(axis=1, keepdims=True)
        self._trials = counted(tokens) + laplace * totals.shape[1]
        refuse_extreme(tokens.sum(axis=0), whole)
        if not laplace:
            tokens, totals = pool_absent(tokens, totals, whole)
        self._shares = (totals + laplace) / (tokens + laplace * totals.shape[1])
        log_shares, self.unseen = log_cells(self._shares, tokens, context)
        self._log_shares = log_shares.T.copy()

    def score(self, block: Block, add: Adder) -> Floats:
        return add.dot(self._log_shares, _counts(block))

    # Without the multinomial coefficient, which all classes share.
    evidence = Estimate.evidence

    def parameters(self, j: int) -> Parameters:
        return Parameters(self._shares, pd.Index(self.context.names, tupleize_cols=False), True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return [of_share(self._shares, self._trials, level)]

    def picture(self, j: int) -> Picture:
        return Bars(self.table(j), "columns")

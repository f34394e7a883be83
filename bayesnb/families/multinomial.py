"""One multinomial distribution across many columns of counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.families.base import Context, Estimate, Parameters
from bayesnb.families.counts import CountEstimate, CountFamily
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import log_cells, pool_absent, refuse_extreme
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.sums import Sums


@dataclass(frozen=True)
class multinomial(CountFamily):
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
    spans_columns = True
    has_margins = False

    def estimate(self, summary: Sums, context: Context) -> CountEstimate:
        return MultinomialEstimate(self, summary, context)


class MultinomialEstimate(CountEstimate):
    def __init__(self, family: multinomial, sums: Sums, context: Context) -> None:
        super().__init__(family, sums, context)
        totals, laplace = sums.total, family.laplace or 0
        tokens, whole = totals.sum(axis=1, keepdims=True), replace(context, names=[context.term])
        self.trials = counted(tokens) + laplace * totals.shape[1]
        refuse_extreme(tokens.sum(axis=0), whole)
        if not laplace:
            tokens, totals = pool_absent(tokens, totals, whole)
        self.shares = (totals + laplace) / (tokens + laplace * totals.shape[1])
        log_shares, self.unseen = log_cells(self.shares, tokens, context)
        self.slopes = log_shares.T.copy()

    # Without the multinomial coefficient, which all classes share.
    evidence = Estimate.evidence

    def parameters(self, j: int) -> Parameters:
        return Parameters(self.shares, pd.Index(self.context.names, tupleize_cols=False), True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return [of_share(self.shares, self.trials, level)]

    def picture(self, j: int) -> Picture:
        heights = self.context.frame(self.own_shares(), self.parameters(j).names)
        return Bars(heights, "columns", draws=self.draws())

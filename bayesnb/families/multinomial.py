"""One multinomial distribution across many columns of counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Mask
from bayesnb.families.base import Context, Estimate, Parameters
from bayesnb.families.counts import CountEstimate, CountFamily
from bayesnb.families.left_out import Cells, less, quiet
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
    # Whether a count speaks for the class whose share it has, or against it.
    _sign = 1

    def __init__(self, family: multinomial, sums: Sums, context: Context) -> None:
        super().__init__(family, sums, context)
        totals, whole = self._modelled(sums.total), replace(context, names=[context.term])
        tokens, width = totals.sum(axis=1, keepdims=True), totals.shape[1]
        refuse_extreme(tokens.sum(axis=0), whole.names)
        self.shares, logs, self.unseen = self._shares(totals, tokens, width, whole)
        self.slopes = np.multiply(logs.T, self._sign, order="C")

    @property
    def trials(self) -> Floats:
        tokens = self._modelled(self._sums.total).sum(axis=1, keepdims=True)
        return counted(tokens) + (self._family.laplace or 0) * len(self.slopes)

    def _modelled(self, totals: Floats) -> Floats:
        """The counts that each class's shares are of, from each class's own."""
        return totals

    def _shares(
        self, totals: Floats, tokens: Floats, width: Floats | int, context: Context
    ) -> tuple[Floats, Floats, Mask]:
        laplace = self._family.laplace or 0
        if not laplace:
            tokens, totals = pool_absent(tokens, totals, context)
        shares = totals + laplace
        shares /= tokens + laplace * width
        return shares, *log_cells(shares, tokens, context)

    @cached_property
    def _tokens(self) -> Floats:
        return self._sums.total.sum(axis=1, keepdims=True)

    def _change(self, cells: Cells, is_gone: Mask) -> Floats:
        before = self._sums.total[:, cells.columns]
        totals = np.where(is_gone, 0, cells.taken_from(before, cells.values))
        tokens = less(self._tokens, cells.by_row(before - totals))
        left = self._modelled(totals), self._modelled(tokens)
        width = len(self.slopes) - cells.by_row(is_gone)
        logs = self._shares(*left, width, quiet(self.context))[1] + 0 * tokens.sum(axis=0)
        after = np.where(is_gone, 0, self._sign * logs)
        change: Floats = (after - self.slopes[cells.columns].T) * cells.values
        return change

    # Without the multinomial coefficient, which all classes share.
    evidence = Estimate.evidence

    def parameters(self, j: int) -> Parameters:
        return Parameters(self.shares, pd.Index(self.context.names, tupleize_cols=False), True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return [of_share(self.shares, self.trials, level)]

    def picture(self, j: int) -> Picture:
        heights = self.context.frame(self.own_shares(), self.parameters(j).names)
        return Bars(heights, "columns", draws=self.draws())

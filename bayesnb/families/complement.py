"""Counts, judged by how rare they are in all the other classes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.base import Context
from bayesnb.families.counts import CountEstimate
from bayesnb.families.multinomial import MultinomialEstimate, multinomial
from bayesnb.summaries.sums import Sums, remainder


@dataclass(frozen=True)
class complement(multinomial):
    """Rennie and others' complement naive Bayes: one term, "complement". Takes sparse data.

    Its table has each column's share of the tokens *outside* a class, and a token that is common
    there counts against the class. That suits classes of very different sizes. With
    ``prior="uniform"`` it is scikit-learn's ComplementNB.

    Parameters
    ----------
    laplace : float, optional
        Added to each column's total outside each class.

    Examples
    --------
    >>> import bayesnb as nb
    >>> words = {"free": [3, 1, 0, 1], "agenda": [0, 1, 2, 1]}
    >>> fit = nb.naive_bayes(words, ["spam", "spam", "ham", "ham"], family="complement")
    >>> fit.tables["complement"].loc["ham"].to_dict()
    {'free': 0.8, 'agenda': 0.2}
    """

    def estimate(self, summary: Sums, context: Context) -> CountEstimate:
        return _ComplementEstimate(self, summary, context)


class _ComplementEstimate(MultinomialEstimate):
    _sign = -1

    def _modelled(self, totals: Floats) -> Floats:
        return remainder(totals.sum(axis=0), totals)

    def own_shares(self) -> Floats:
        totals = self._sums.total + (self._family.laplace or 0)
        shares: Floats = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)
        return shares

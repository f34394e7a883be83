"""One multinomial distribution across many columns of counts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.data.numbers import EVERY, Block
from bayesnb.data.table import Table
from bayesnb.families.base import Family, Setting, Smoothed
from bayesnb.families.numeric import NumericEstimate, sum_counts
from bayesnb.families.repairs import log_cells, pool_absent, refuse_extreme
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

    has_empty_cells = True

    @property
    def term(self) -> str:
        return self.name

    def nearest_supported(self, values: Floats) -> Floats:
        return np.maximum(values, 0)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        return sum_counts(table.numbers(names), groups, _counts)

    def estimate(self, summary: Sums, setting: Setting) -> NumericEstimate:
        return _MultinomialEstimate(summary, setting, self.laplace or 0)


def _counts(block: Block) -> Floats:
    block.refuse(block.values < 0, "The multinomial family needs counts of 0 or more.")
    return block.zeroed()


class _MultinomialEstimate(NumericEstimate):
    skips_zeros = True

    def __init__(self, sums: Sums, setting: Setting, laplace: float) -> None:
        super().__init__(setting)
        totals, whole = sums.total, replace(setting, names=["multinomial"])
        tokens = totals.sum(axis=1, keepdims=True)
        refuse_extreme(tokens.sum(axis=0), whole)
        if not laplace:
            tokens, totals = pool_absent(tokens, totals, whole)
        self._shares = (totals + laplace) / (tokens + laplace * totals.shape[1])
        log_shares, self.unseen = log_cells(self._shares, tokens, setting)
        self._log_shares = log_shares.T.copy()

    def score(self, block: Block) -> Floats:
        return block.dot(self._log_shares, _counts(block))

    def contributions(self, table: Table, notes: Notes) -> list[Floats]:
        """Without the multinomial coefficient, which all classes share."""
        return [self.scorer(table, notes).score(EVERY)]

    def table(self, j: int) -> pd.DataFrame:
        return self.setting.frame(self._shares, pd.Index(self.setting.names, tupleize_cols=False))

"""Presence and absence."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Family, Setting, Smoothed
from bayesnb.families.numeric import NumericEstimate, sum_counts
from bayesnb.families.repairs import log_cells, pool_absent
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
    has_empty_cells = True

    def nearest_supported(self, values: Floats) -> Floats:
        return np.maximum(values, 0)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        return sum_counts(table.numbers(names), groups, _presence)

    def estimate(self, summary: Sums, setting: Setting) -> NumericEstimate:
        return _BernoulliEstimate(summary, setting, self.laplace or 0)


def _presence(block: Block) -> Floats:
    block.refuse(block.values < 0, "The Bernoulli family needs 0 for absent, or more for present.")
    return (block.values > 0).astype(np.float64)


class _BernoulliEstimate(NumericEstimate):
    skips_zeros = True

    def __init__(self, sums: Sums, setting: Setting, laplace: float) -> None:
        super().__init__(setting)
        count, present = pool_absent(sums.count, sums.total, setting)
        # Fractional weights do not cancel exactly.
        absent = np.where(count - present > 1e-12 * count, count - present, 0)
        self._chances = [(cells + laplace) / (count + 2 * laplace) for cells in (absent, present)]
        (log_absent, _), (log_present, self.unseen) = (
            log_cells(chances, count, setting) for chances in self._chances
        )
        self._log_absent, self._log_odds = log_absent.T.copy(), (log_present - log_absent).T.copy()

    def score(self, block: Block) -> Floats:
        return block.dot(self._log_odds, _presence(block)) + block.dot_observed(self._log_absent)

    def table(self, j: int) -> pd.DataFrame:
        return self.setting.frame(np.column_stack([p[:, j] for p in self._chances]), [0, 1])

"""The Poisson distribution."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Parameters, Smoothed
from bayesnb.families.left_out import Cells, quiet, sum_changes
from bayesnb.families.numeric import Adder, NumericEstimate, sum_counts
from bayesnb.families.repairs import NO_EVIDENCE, pool_absent
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import by_term, counted, of_rate
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums

_LARGEST_COUNT = 2.0**53


@dataclass(frozen=True)
class poisson(Smoothed, Family):
    """Poisson probabilities, for counts.

    Parameters
    ----------
    laplace : float, optional
        Added to each class's total before it is divided by the class's count.

    Examples
    --------
    >>> import bayesnb as nb
    >>> data = {"y": list("aabb"), "visits": [0, 1, 4, 6]}
    >>> nb.naive_bayes("y ~ visits", data, family="poisson").tables["visits"]["lambda"].tolist()
    [0.5, 5.0]
    """

    support = Support(0, whole=True, reads="count")

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        return sum_counts(table.numbers(names), groups, _counts)

    def estimate(self, summary: Sums, context: Context) -> NumericEstimate:
        return _PoissonEstimate(summary, context, self.laplace or 0)


def _counts(block: Block) -> Floats:
    counts = block.zeroed()
    if block.has_integers and counts.size and 0 <= counts.min() <= counts.max() <= _LARGEST_COUNT:
        return counts
    whole = np.floor(counts)
    whole.clip(0, _LARGEST_COUNT, out=whole)
    block.refuse(whole != counts, "The Poisson family needs counts: 0, 1, 2 and so on, to 2^53.")
    return counts


class _PoissonEstimate(NumericEstimate):
    skips_zeros = is_discrete = True

    def __init__(self, sums: Sums, context: Context, laplace: float) -> None:
        super().__init__(context)
        self._sums, self._laplace = sums, laplace
        count, total = pool_absent(sums.count, sums.total, context)
        self._count = sums.count
        self._rate = (total + laplace) / count
        # Zeros throughout say nothing of the class, though half a count would tell sizes apart.
        idle = np.logical_not((self._rate > 0).any(axis=0))
        context.note_columns(NO_EVIDENCE, idle)
        scored = np.where(self._rate > 0, self._rate, 0.5 / count)
        self._scored = np.where(idle, 0, scored).T.copy()
        self._log_rate = np.where(idle, 0, np.log(scored)).T.copy()

    def score(self, block: Block, add: Adder) -> Floats:
        return add.dot(self._log_rate, _counts(block)) - add.observed(self._scored)

    def held_out(self, table: Table, groups: Groups) -> Floats:
        def change(cells: Cells) -> Floats:
            sums, doubt = cells.without(self._sums)
            new, at = _PoissonEstimate(sums, quiet(self.context), self._laplace), cells.columns
            slopes, rates = new._log_rate - self._log_rate[at], new._scored - self._scored[at]
            changes: Floats = slopes.T * cells.values - rates.T + doubt
            return changes

        return sum_changes(table.numbers(self.context.names), groups, change)

    def shared_part(self, values: Floats) -> Floats:
        from scipy.special import gammaln

        return -gammaln(values + 1)

    def parameters(self, j: int) -> Parameters:
        return Parameters(self._rate[:, j, None], ["lambda"])

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return by_term(of_rate(self._rate, counted(self._count), level))

    def grid(self, j: int) -> Floats | None:
        rates = self._scored[j, self.context.present]
        if not rates.any():
            return None
        low, high = rates.min() - 4 * np.sqrt(rates.min()), rates.max() + 4 * np.sqrt(rates.max())
        return np.unique(np.linspace(max(low, 0), high + 1, 400).round())

"""Presence and absence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats, Mask
from bayesnb.data.numbers import Block
from bayesnb.families.base import Context, Parameters
from bayesnb.families.counts import CountEstimate, CountFamily
from bayesnb.families.left_out import Cells, quiet
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import log_cells, pool_absent
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import by_term, counted, of_share
from bayesnb.summaries.sums import Sums, remainder


@dataclass(frozen=True)
class bernoulli(CountFamily):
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

    kinds = ("number", "flag", "words")
    support = Support(0, reads="presence")

    def cells(self, block: Block) -> Floats:
        advice = "The Bernoulli family needs 0 for absent, or more for present."
        block.refuse(block.values < 0, advice)
        return np.greater(block.values, 0, out=np.empty(block.values.shape))

    def estimate(self, summary: Sums, context: Context) -> CountEstimate:
        return _BernoulliEstimate(self, summary, context)


class _BernoulliEstimate(CountEstimate):
    def __init__(self, family: bernoulli, sums: Sums, context: Context) -> None:
        super().__init__(family, sums, context)
        laplace = family.laplace or 0
        count, present = pool_absent(sums.count, sums.total, context)
        # Without missing cells one column serves for all, and saves as many passes over them.
        count = count[:, :1] if (count == count[:, :1]).all() else count
        self._chances = [remainder(count, present), present.copy()]
        for chances in self._chances:
            chances += laplace
            chances /= count + 2 * laplace
        (log_absent, _), (log_present, self.unseen) = (
            log_cells(chances, count, context) for chances in self._chances
        )
        self.absent = log_absent.T.copy()
        self.slopes = np.subtract(log_present.T, self.absent, order="C")
        self.shares = self._chances[1]

    @property
    def trials(self) -> Floats:
        return counted(self._sums.count) + 2 * (self._family.laplace or 0)

    def _change(self, cells: Cells, is_gone: Mask) -> Floats:
        cells = cells._replace(values=np.sign(cells.values))
        sums, doubt = cells.without(self._sums)
        new = self._family.estimate(sums, quiet(self.context))
        after, before = (
            x.absent[at].T + x.slopes[at].T * cells.values  # type: ignore[index]
            for x, at in ((new, slice(None)), (self, cells.columns))
        )
        return np.where(is_gone, 0, after + doubt) - before

    def parameters(self, j: int) -> Parameters:
        return Parameters(np.column_stack([p[:, j] for p in self._chances]), [0, 1], True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        return by_term(*(of_share(chances, self.trials, level) for chances in self._chances))

    def picture(self, j: int) -> Picture:
        return Bars(self.table(j).set_axis(["absent", "present"], axis=1))

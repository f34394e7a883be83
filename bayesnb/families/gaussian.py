"""The normal distribution."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import log, pi

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, product
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Family, Setting, number_option
from bayesnb.families.numeric import NumericEstimate, summarize_blocks
from bayesnb.families.repairs import class_spreads
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments

_LOG_ROOT_TWO_PI = 0.5 * log(2 * pi)
# Expanding (x - mean)^2 about the overall mean loses about this factor in precision.
_WORST_CANCELLATION = 1e4


@dataclass(frozen=True)
class gaussian(Family):
    """Normal densities: the default for numbers.

    Parameters
    ----------
    ddof : float
        The variance divides by ``n - ddof``.
    var_smoothing : float
        This share of the largest predictor's overall variance is added to every variance.
        ``gaussian(ddof=0, var_smoothing=1e-9)`` is scikit-learn's ``GaussianNB``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Species ~ .", nb.datasets.iris(), family=nb.families.gaussian(ddof=0))
    >>> fit.tables["Petal.Length"].loc["setosa"].round(3).to_dict()
    {'mean': 1.462, 'sd': 0.172}
    """

    ddof: float = 1
    var_smoothing: float = 0

    def __post_init__(self) -> None:
        self._settle(**{name: number_option(name, value) for name, value in vars(self).items()})

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Moments:
        return summarize_blocks(table.numbers(names), groups, moments_of)

    def estimate(self, summary: Moments, setting: Setting) -> NormalEstimate:
        return NormalEstimate(summary, setting, self.ddof, self.var_smoothing)


def moments_of(block: Block, groups: Groups) -> Moments:
    return Moments.of(block.values, block.missing, groups)


class NormalEstimate(NumericEstimate):
    parameters = ("mean", "sd")

    def __init__(
        self, moments: Moments, setting: Setting, ddof: float = 1, var_smoothing: float = 0
    ) -> None:
        super().__init__(setting)
        self._moments, self._ddof, self._coupled = moments, ddof, var_smoothing > 0
        self.spreads = spreads = class_spreads(moments, setting, ddof, var_smoothing)
        self._centre = spreads.overall.mean.T
        self._idle = ~spreads.informative
        self._precision = np.where(self._idle, 0, 1 / spreads.sd)
        self._offset = np.where(self._idle, 0, spreads.mean - self._centre.T)
        self._constant = np.where(self._idle, 0, -np.log(spreads.sd) - _LOG_ROOT_TWO_PI)
        distance = self._offset * self._precision
        self._direct = (distance * distance).max(axis=0) > _WORST_CANCELLATION
        aside = self._idle | self._direct
        self._set_aside = aside if aside.any() else None
        distance = np.where(self._direct, 0, distance)
        self._constant -= distance * distance / 2
        self._linear = distance * self._precision
        self._quadratic = np.where(self._direct, 0, self._precision**2 / -2)

    def transformed(self, block: Block) -> Floats:
        """The block's values on the scale where they are normal."""
        return block.values

    def score(self, block: Block) -> Floats:
        strip, values = block.strip, self.transformed(block)
        if block.missing is None:
            rest = self._constant[:, strip].sum(axis=1, keepdims=True)
        else:
            rest = product(self._constant[:, strip], (~block.missing).astype(np.float64))
        if self._set_aside is not None:
            apart = np.flatnonzero(self._direct[strip])
            rest = rest + self._one_by_one(values[apart], apart + (strip.start or 0))
            np.copyto(values, self._centre[strip], where=self._set_aside[strip, None])
        values -= self._centre[strip]
        if block.missing is not None:
            np.copyto(values, 0, where=block.missing)
        scores = product(self._linear[:, strip], values)
        scores += product(self._quadratic[:, strip], np.square(values, out=values))
        scores += rest
        return scores

    def _one_by_one(self, values: Floats, columns: Sequence[int] | Floats) -> Floats:
        """-z^2 / 2 for columns whose classes lie too far apart for the matrix product."""
        squares = np.zeros((len(self._precision), values.shape[1]))
        for j, x in zip(columns, values, strict=True):
            z = x - self.spreads.mean[:, j, None]
            z *= self._precision[:, j, None]
            # fmax turns a missing value's NaN into 0.
            squares += np.fmax(np.square(z, out=z), 0, out=z)
        return squares / -2

    def held_out(self, table: Table, groups: Groups) -> Floats:
        counted = self.setting.present[:, None] & self.spreads.informative
        if self._coupled or not self.spreads.own[counted].all():
            return super().held_out(table, groups)
        numbers = table.numbers(self.setting.names)

        def leave_out(rows: slice) -> Floats:
            values = self.transformed(numbers.read(rows)).T
            rest = self._moments.without(values, groups[rows])
            variance = rest.variance(self._ddof)
            scores = -0.5 * ((values - rest.mean) ** 2 / variance + np.log(variance))
            scores = np.where(np.isnan(values) | self._idle, 0, scores - _LOG_ROOT_TWO_PI)
            return scores.sum(axis=1)  # type: ignore[no-any-return]

        blocks = parallel.slices(table.n_rows, max(1, parallel.BLOCK_CELLS // len(numbers.names)))
        return np.concatenate(parallel.run(leave_out, blocks, numbers.cells))

    def table(self, j: int) -> pd.DataFrame:
        values = np.column_stack([self.spreads.mean[:, j], self.spreads.sd[:, j]])
        return self.setting.frame(values, list(self.parameters))

    def grid(self, j: int) -> Floats | None:
        if self._idle[j]:
            return None
        mean, sd = (x[self.setting.present, j, None] for x in self.spreads[:2])
        # Each class gets points of its own, however narrow it is.
        return np.unique(mean + sd * np.linspace(-3.6, 3.6, 145))

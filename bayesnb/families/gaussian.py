"""The normal distribution."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import log, pi

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, where
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Parameters, number_option
from bayesnb.families.left_out import spreads_without
from bayesnb.families.numeric import Adder, NumericEstimate, summarize_blocks
from bayesnb.families.repairs import class_spreads
from bayesnb.families.uncertainty import by_term, of_mean, of_sd
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments

_LOG_ROOT_TWO_PI = 0.5 * log(2 * pi)
# Expanding (x - mean)^2 about an overall mean this many sds away loses four digits.
_FURTHEST = 100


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

    assumes_normal = "values"

    def __post_init__(self) -> None:
        self._settle(**{name: number_option(name, value) for name, value in vars(self).items()})

    @property
    def ignores_units(self) -> bool:
        return not self.var_smoothing

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Moments:
        return summarize_blocks(table.numbers(names), groups, moments_of)

    def estimate(self, summary: Moments, context: Context) -> NormalEstimate:
        return NormalEstimate(summary, context, self.ddof, self.var_smoothing)


def moments_of(block: Block, groups: Groups) -> Moments:
    return Moments.of(block.values, block.missing, groups)


def _log_normal(x: Floats, mean: Floats, sd: Floats) -> Floats:
    """But for a constant."""
    return -0.5 * ((x - mean) / sd) ** 2 - np.log(sd)


class NormalEstimate(NumericEstimate):
    parameter_names = ("mean", "sd")

    def __init__(
        self, moments: Moments, context: Context, ddof: float = 1, var_smoothing: float = 0
    ) -> None:
        super().__init__(context)
        self._moments, self._ddof, self._coupled = moments, ddof, var_smoothing > 0
        self.spreads = spreads = class_spreads(moments, context, ddof, var_smoothing)
        self._centre, self._idle = spreads.overall.mean.T, ~spreads.informative
        self._precision = precision = 1 / spreads.sd
        distance = (spreads.mean - spreads.overall.mean) * precision
        constant = np.log(precision) - _LOG_ROOT_TWO_PI
        self._direct = (np.abs(distance).max(axis=0) > _FURTHEST) & spreads.informative
        aside = self._idle | self._direct
        self._set_aside = aside if np.count_nonzero(aside) else None
        if self._set_aside is not None:
            constant[:, self._idle] = distance[:, aside] = 0
            precision = np.where(aside, 0, precision)
        self._constant = (constant - distance * distance / 2).T
        self._linear, self._quadratic = (distance * precision).T, (precision * precision / -2).T

    def transformed(self, block: Block) -> Floats:
        """The block's values on the scale where they are normal."""
        return block.values

    def score(self, block: Block, add: Adder) -> Floats:
        strip, values, rest = block.strip, self.transformed(block), add.observed(self._constant)
        if self._set_aside is not None:
            first, apart = strip.start or 0, where(self._direct[strip])
            squares = ((i, self._one_by_one(values[i], first + i)) for i in apart)
            rest = rest + add.each(squares, len(self._precision))
            np.copyto(values, self._centre[strip], where=self._set_aside[strip, None])
        values -= self._centre[strip]
        if block.missing is not None:
            np.copyto(values, 0, where=block.missing)
        scores = add.dot(self._linear, values)
        scores += add.dot(self._quadratic, np.square(values, out=values))
        scores += rest
        return scores

    def _one_by_one(self, x: Floats, j: int) -> Floats:
        """-z^2 / 2 for a column whose classes lie too far apart for the matrix product."""
        z: Floats = x - self.spreads.mean[:, j, None]
        z *= self._precision[:, j, None]
        np.square(z, out=z)
        # fmax turns a missing value's NaN into 0.
        np.fmax(z, 0, out=z)
        z *= -0.5
        return z

    def held_out(self, table: Table, groups: Groups) -> Floats:
        if self._coupled:
            return super().held_out(table, groups)
        numbers, spreads = table.numbers(self.context.names), self.spreads
        # Where a class borrows its spread, a row of any class changes that.
        repaired = spreads.informative & ~spreads.own[self.context.present].all(axis=0)
        changes = np.zeros((groups.n_classes, table.n_rows))

        def leave_out(rows: slice) -> None:
            values, own = self.transformed(numbers.read(rows)).T, groups[rows]
            rest = self._moments.without(values, own)
            change = _log_normal(values, rest.mean, np.sqrt(rest.variance(self._ddof)))
            change -= _log_normal(values, spreads.mean[own.codes], spreads.sd[own.codes])
            change[np.isnan(values) | self._idle | repaired] = 0
            changes[own.codes, np.arange(rows.start, rows.stop)] = change.sum(axis=1)
            for j in where(repaired):
                x, moments = values[:, j], self._moments.column(j)
                _, new, unknown = spreads_without(moments, x, own, self.context, self._ddof)
                change = _log_normal(x, new.mean, np.where(unknown, np.nan, new.sd))
                change -= _log_normal(x, spreads.mean[:, [j]], spreads.sd[:, [j]])
                changes[:, rows] += np.where(np.isnan(x), 0, change)

        size = max(1, parallel.BLOCK_CELLS // max(len(numbers.names), groups.n_classes))
        parallel.run(leave_out, parallel.slices(table.n_rows, size), numbers.cells)
        return changes

    def parameters(self, j: int) -> Parameters:
        values = np.column_stack([self.spreads.mean[:, j], self.spreads.sd[:, j]])
        return Parameters(values, list(self.parameter_names))

    def uncertainty(self, level: float) -> Sequence[Floats]:
        moments = self._moments
        df = np.where((moments.count > 1) & (moments.squares > 0), moments.count - 1, np.nan)
        variance = moments.squares / df
        mean = of_mean(moments.mean, np.sqrt(variance / moments.count), df, level)
        return by_term(mean, of_sd(variance, df, level))

    def grid(self, j: int) -> Floats | None:
        return self.spreads.grid(j, self.context.present)

"""The log-normal distribution."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family
from bayesnb.families.gaussian import NormalEstimate
from bayesnb.families.numeric import summarize_blocks
from bayesnb.families.pictures import Curves, Picture
from bayesnb.families.support import Support
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments

# The tail is drawn until it has fallen to this share of the peak.
_TAIL = 2e-3


@dataclass(frozen=True)
class lognormal(Family):
    """Log-normal densities, for positive and skewed numbers.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("species ~ body_mass", nb.datasets.penguins(), family="lognormal")
    >>> fit.tables["body_mass"].loc["Gentoo"].round(3).to_dict()
    {'meanlog': 8.527, 'sdlog': 0.1}
    """

    support = Support(0, includes_low=False)
    assumes_normal = "logs"

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Moments:
        return summarize_blocks(
            table.numbers(names),
            groups,
            lambda block, groups: Moments.of(_logs(block), block.missing, groups),
        )

    def estimate(self, summary: Moments, context: Context) -> NormalEstimate:
        return _LognormalEstimate(summary, context)


def _logs(block: Block) -> Floats:
    block.refuse(block.values <= 0, "The log-normal family needs values above 0.")
    return np.log(block.values, out=block.values)


class _LognormalEstimate(NormalEstimate):
    parameter_names = ("meanlog", "sdlog")

    def transformed(self, block: Block) -> Floats:
        return _logs(block)

    def shared_part(self, values: Floats) -> Floats:
        """The Jacobian."""
        return -np.log(values)

    def grid(self, j: int) -> Floats | None:
        logs = super().grid(j)
        return None if logs is None else np.exp(logs)

    def picture(self, j: int) -> Picture:
        if not isinstance(curves := super().picture(j), Curves):
            return curves
        heights = curves.heights
        visible = heights.ge(_TAIL * heights.max(axis=1), axis=0).any().to_numpy()
        return Curves(heights.iloc[:, : np.flatnonzero(visible)[-1] + 1])

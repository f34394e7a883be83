"""The multivariate normal distribution, behind joint(), lda and qda."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.errors import show
from bayesnb.data.table import Table
from bayesnb.families.axes import Axes
from bayesnb.families.base import Context, Family
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter, width


@dataclass(frozen=True)
class joint(Family):
    """If `pooled`, the classes share one covariance matrix."""

    pooled: bool = False

    kinds = ("number", "factor", "flag")
    spans_columns = True
    assumes_normal = "values"

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Scatter:
        axes = Axes.of_training(table, names)
        matrices = 1 if self.pooled else groups.n_classes
        widest = max(zip(names, axes.levels, strict=True), key=lambda pair: width(pair[1]))[0]
        remedy = f"Use fewer columns or levels; {show(widest)} has the most."
        limits.enforce(matrices * axes.width**2, limits.TABLE_CELLS, "covariances", remedy)

        def of_block(rows: slice) -> Scatter:
            values, missing = axes.read(rows)
            own, seen = groups[rows], np.full(len(names), float(values.shape[1]))
            if missing is not None:
                seen = axes.seen(missing)
                complete = np.flatnonzero(~missing.any(axis=0))
                values, own = values[:, complete], own[complete]
            return Scatter.of(axes.levels, self.pooled, seen, values, own)

        blocks = parallel.slices(table.n_rows, max(axes.block_rows, 8 * groups.n_classes))
        return parallel.fold(of_block, blocks, table.n_rows * axes.width, Scatter.merge)

    def estimate(self, summary: Scatter, context: Context) -> JointEstimate:
        return JointEstimate(summary, context)

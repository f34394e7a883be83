"""The multivariate normal distribution, behind joint(), lda, qda and rda."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.errors import show
from bayesnb.data.table import Table
from bayesnb.families.axes import Axes
from bayesnb.families.base import Context, Family, number_option
from bayesnb.families.joint_covariance import Regularization
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter, limit_products, width


@dataclass(frozen=True)
class joint(Family):
    """If `pooled`, the classes share one covariance matrix, which may be singular.

    Directions in which its standardised columns have an sd below `tol` are then left out. If not
    pooled, each class's matrix moves by `lambda_` towards the pooled one, and then by `gamma`
    towards a multiple of the identity. With `mle`, sums of squares are divided by the counts.
    """

    pooled: bool = False
    gamma: float = 0.0
    lambda_: float = 0.0
    tol: float = 1e-4
    mle: bool = False

    kinds = ("number", "factor", "flag")
    spans_columns = True
    assumes_normal = "values"

    def __post_init__(self) -> None:
        for name in ("gamma", "lambda_", "tol"):
            if (value := getattr(self, name)) is not getattr(joint, name):
                self._settle(**{name: _share(name, value)})

    @property
    def ignores_units(self) -> bool:
        return not self.gamma

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Scatter:
        axes = Axes.of_training(table, names)
        matrices = 1 if self.pooled else groups.n_classes
        widest = max(zip(names, axes.levels, strict=True), key=lambda pair: width(pair[1]))[0]
        remedy = f"Use fewer columns or levels; {show(widest)} has the most."
        limit_products(matrices * min(table.n_rows, axes.width) * axes.width, remedy)
        wide = table.n_rows < axes.width

        def of_block(rows: slice) -> Scatter:
            values, missing = axes.read(rows)
            own, seen = groups[rows], np.full(len(names), float(values.shape[1]))
            if missing is not None:
                seen = axes.seen(missing)
                complete = np.flatnonzero(~missing.any(axis=0))
                values, own = values[:, complete], own[complete]
            return Scatter.of(axes.levels, self.pooled, seen, values, own, wide)

        if wide:
            return of_block(slice(None))
        blocks = parallel.slices(table.n_rows, max(axes.block_rows, 8 * groups.n_classes))
        return parallel.fold(of_block, blocks, table.n_rows * axes.width, Scatter.merge)

    def estimate(self, summary: Scatter, context: Context) -> JointEstimate:
        return JointEstimate(
            summary, context, Regularization(self.gamma, self.lambda_, self.tol, self.mle)
        )


def _share(name: str, value: object) -> float:
    if (share := number_option(name, value)) > 1:
        raise ValueError(f"{name} must be from 0 to 1, not {show(value)}.")
    return share

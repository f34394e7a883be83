"""Leave-one-out for lda and qda. Taking a row from a covariance matrix is a change of rank one."""

from __future__ import annotations

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.joint_estimate import JointEstimate

# A row whose removal leaves less than this share of the variance in some direction spans it alone.
_LEAST_LEFT = 1e-7


def left_out_scores(estimate: JointEstimate, table: Table, codes: Ints) -> Floats:
    """Each training row's score, classes by rows, from the others; none is weighted or regularised.

    A row that alone spans a direction has no density in its own class or, if the covariance is
    pooled, is NaN: it changes the rank, and needs a fit of its own.
    """
    axes, used = estimate.coding.open(table, Notes()), estimate.used
    scores = np.full((len(estimate.means), table.n_rows), -np.inf)
    score = _pooled if estimate.scatter.pooled else _separate

    def fill(rows: slice) -> None:
        values = estimate.coding.read(axes, rows)[0][used]
        own = np.searchsorted(estimate.classes, codes[rows])
        with np.errstate(divide="ignore", invalid="ignore"):
            scores[estimate.classes, rows] = score(estimate, values, own)

    parallel.run(fill, parallel.slices(table.n_rows, axes.block_rows), table.n_rows * axes.width)
    return scores


def _pooled(estimate: JointEstimate, values: Floats, own: Ints) -> Floats:
    whiten, freedom = estimate.whitenings[0].matrix, estimate.freedom[0]
    means, count = estimate.means[estimate.classes][:, estimate.used].T, estimate.count[own]
    deviations, centres = whiten @ (values - means[:, own]), whiten @ (means - means[:, :1])
    # Without the row, its class's mean is this many times as far from it.
    recoil = np.where(count > 1, count / (count - 1), 0)
    left = 1 - recoil * (deviations**2).sum(axis=0) / freedom
    remaining = freedom - ((count > 1) | estimate.options.mle)
    scores = np.empty((len(estimate.classes), len(own)))
    for k, score in enumerate(scores):
        gaps = np.where(own == k, recoil, 1) * deviations + (centres[:, own] - centres[:, [k]])
        along = (gaps * deviations).sum(axis=0)
        squares = (gaps**2).sum(axis=0) + recoil / freedom * along**2 / left
        score[:] = np.where((own == k) & (count == 1), -np.inf, -remaining / freedom * squares / 2)
    return np.where(left > _LEAST_LEFT, scores, np.nan)


def _separate(estimate: JointEstimate, values: Floats, own: Ints) -> Floats:
    scores = np.empty((len(estimate.classes), len(own)))
    for k, (whiten, log_determinant, _) in enumerate(estimate.whitenings):
        mean, freedom = estimate.means[estimate.classes[k], estimate.used], estimate.freedom[k]
        squares = ((whiten @ (values - mean[:, None])) ** 2).sum(axis=0)
        recoil, shrink = estimate.count[k] / (estimate.count[k] - 1), (freedom - 1) / freedom
        left = 1 - recoil * squares / freedom
        without = shrink * recoil**2 * squares / left + np.log(left) - len(mean) * np.log(shrink)
        without = np.where(left > _LEAST_LEFT, without, np.inf)
        scores[k] = -(log_determinant + np.where(own == k, without, squares)) / 2
    return scores

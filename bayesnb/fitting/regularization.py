"""rda's two parameters, chosen by cross-validation over a grid."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes
from bayesnb.data.sources import Rows
from bayesnb.families.joint_coding import Coding
from bayesnb.families.joint_covariance import SINGULAR, covariances
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.fitting.dealing import dealt
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter

# The ridge is in proportion to the mean variance, so columns in unlike units need a tiny gamma.
GAMMAS = (1, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 0)
LAMBDAS = (1, 0.9, 0.7, 0.5, 0.3, 0.1, 0.03, 0)
# More held-out rows than this in a fold would not change the choice.
_SCORED_ROWS = 1000


def choose(
    rows: Rows,
    estimate: JointEstimate,
    priors: Floats,
    gammas: Sequence[float],
    lambdas: Sequence[float],
) -> tuple[float, float]:
    """The first pair with the least held-out Brier score. `estimate` is of `rows`."""
    groups, in_fold = Groups(rows.labels.codes, rows.weights, len(priors)), dealt(rows)
    losses = []
    for own in filter(None, ([x for x in gammas if x], [x for x in gammas if not x])):
        coding = Coding(estimate.scatter, estimate.context, letter=own[0] > 0)
        values, _ = coding.read(coding.open(rows.table, Notes()), slice(None))
        values = values - values[:, :1]
        if not own[0]:
            # Without a ridge units do not matter, and equal ones show what is singular.
            values = values[values.any(axis=1)]
            values /= np.abs(values).max(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            losses.append(_losses(values, groups, in_fold, priors, np.array(own), lambdas))
    loss = np.hstack(losses).round(9)
    if np.isnan(loss).all():
        raise DataError(
            "rda could not choose its parameters: in some fold, each choice left a covariance "
            "matrix singular. Give both gamma and lambda_, with gamma above 0."
        )
    best_lambda, best_gamma = map(int, np.unravel_index(np.nanargmin(loss), loss.shape))
    return float(gammas[best_gamma]), float(lambdas[best_lambda])


def _losses(
    values: Floats,
    groups: Groups,
    in_fold: Floats,
    priors: Floats,
    gammas: Floats,
    lambdas: Sequence[float],
) -> Floats:
    """Brier scores, lambdas by gammas, with the classes weighted by their priors."""
    n_columns, loss = len(values), np.zeros((len(lambdas), len(gammas)))
    if n_columns > len(groups.codes):
        if not gammas.any():
            return loss + np.nan
        # The rows span few dimensions, and in all the others there is only the ridge.
        values = np.linalg.qr(values, "r")
    folds = [(np.flatnonzero(weights), weights) for weights in in_fold if weights.any()]
    numbers, seen = (None,) * len(values), np.ones(len(values))
    parts = [
        Scatter.of(
            numbers,
            False,
            seen,
            values[:, own],
            Groups(groups.codes[own], weights[own], len(priors)),
        )
        for own, weights in folds
    ]
    worth = (priors / groups.totals())[groups.codes]

    def of_fold(fold: int) -> Floats:
        rest = reduce(Scatter.merge, parts[:fold] + parts[fold + 1 :])
        present = np.flatnonzero(rest.count)
        freedom = np.maximum(rest.count[present] - 1, 0)
        if not freedom.any():
            return np.zeros(loss.shape)
        members, weights = folds[fold]
        scored = members[:: -(-len(members) // _SCORED_ROWS)]
        stakes = worth[scored] * weights[scored]
        gaps = values[:, scored] - rest.mean[present, :, None]
        truth = present[:, None, None] == groups.codes[scored]
        own = []
        for lambda_ in lambdas:
            blends = covariances(rest.products[present], False, freedom, lambda_=lambda_)
            # Wholly pooled, the classes share one matrix.
            matrices = np.array([x.values for x in blends[: 1 if lambda_ == 1 else None]])
            scores = _scores(matrices, gaps, gammas, n_columns)
            scores += np.log(priors[present])[:, None, None]
            odds = np.exp(scores - scores.max(axis=0))
            own.append(((odds / odds.sum(axis=0) - truth) ** 2).sum(axis=0) @ stakes)
        return np.array(own)

    cells = len(lambdas) * groups.n_classes * len(values) * max(values.shape)
    return sum(parallel.run(of_fold, range(len(folds)), cells), loss)


def _scores(matrices: Floats, gaps: Floats, gammas: Floats, n_columns: int) -> Floats:
    """Log densities, classes by gammas by rows, or NaN if singular.

    One decomposition serves every gamma.
    """
    sizes, directions = np.linalg.eigh(matrices)
    ridges = gammas[:, None] * sizes.sum(axis=1)[:, None, None] / n_columns
    variances = (1 - gammas[:, None]) * sizes[:, None] + ridges
    variances[variances.min(axis=2) <= 10 * SINGULAR * variances.max(axis=2)] = np.nan
    volumes = np.log(variances).sum(axis=2, keepdims=True)
    if beyond := n_columns - sizes.shape[1]:
        volumes += beyond * np.log(ridges)
    squares: Floats = (1 / variances) @ (directions.swapaxes(1, 2) @ gaps) ** 2
    log_densities: Floats = -(volumes + squares) / 2
    return log_densities

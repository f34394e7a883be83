"""The weights of terms, and offsets of classes, that best predict rows from held-out evidence."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesnb.core.arrays import Floats, Ints

Evidence = NDArray[np.floating]

# Newton's method needs a few passes over the evidence where L-BFGS-B needs a hundred, but each
# of its steps costs the square of the number of terms.
_MOST_NEWTON_TERMS = 600
_MOST_STEPS = 60
# Keeps the offsets finite, and unique: only their differences matter.
_OFFSET_RIDGE = 1e-3
_BLOCK_CELLS = 1 << 18


class Weighing(NamedTuple):
    """A row's scores are `log_prior + offsets + weights @ evidence`.

    `posterior` is classes by rows, and `loss` the penalised log loss of all the rows.
    """

    weights: Floats
    offsets: Floats
    posterior: Evidence
    loss: float


def fit_term_weights(
    evidence: Evidence,
    codes: Ints,
    case_weights: Floats | None,
    log_prior: Floats,
    *,
    lasso: float | NDArray[np.floating] = 1.0,
    ridge: float | Floats = 1.0,
    start: Weighing | None = None,
    tolerance: float = 1e-3,
) -> Weighing:
    """Minimise the log loss plus `lasso * w + ridge * w**2 / 2` over weights w of 0 or more.

    `evidence` is finite, terms by classes by rows, and has not seen the row that it scores. A
    class whose `log_prior` is -inf has no rows, and its offset is 0. `start` is a fit to the
    first terms. The search ends when a step promises to gain less than `tolerance`.
    """
    problem = _Problem(evidence, codes, case_weights, log_prior, lasso, ridge)
    point = np.zeros(len(problem.ridge))
    if start is not None:
        point[: len(start.weights)], point[len(evidence) :] = start.weights, start.offsets
    search = _newton if len(evidence) <= _MOST_NEWTON_TERMS else _quasi_newton
    point, loss, posterior = search(problem, point, tolerance)
    return Weighing(point[: len(evidence)], point[len(evidence) :], posterior, loss)


class _Problem:
    """The loss and its derivatives at a point: the terms' weights, then the classes' offsets."""

    def __init__(
        self,
        evidence: Evidence,
        codes: Ints,
        case_weights: Floats | None,
        log_prior: Floats,
        lasso: float | NDArray[np.floating],
        ridge: float | Floats,
    ) -> None:
        self.n_terms, self.n_classes, n_rows = evidence.shape
        self.evidence, self.log_prior = evidence, log_prior
        self.flat = evidence.reshape(self.n_terms, self.n_classes * n_rows)
        self.own = codes.astype(np.intp) * n_rows + np.arange(n_rows)
        self.cases = np.ones(n_rows) if case_weights is None else case_weights
        terms, classes = np.ones(self.n_terms), np.ones(self.n_classes)
        self.lasso = np.concatenate([lasso * terms, 0 * classes])
        self.ridge = np.concatenate([ridge * terms, _OFFSET_RIDGE * classes])

    def loss(self, point: Floats) -> tuple[float, Evidence]:
        scores = point[: self.n_terms].astype(self.flat.dtype) @ self.flat
        scores = scores.reshape(self.n_classes, -1)
        scores += (self.log_prior + point[self.n_terms :]).astype(scores.dtype)[:, None]
        scores -= scores.max(axis=0)
        own = scores.take(self.own)
        # Subnormal numbers would slow every product that they entered.
        posterior = np.exp(np.maximum(scores, -30, out=scores), out=scores)
        total = posterior.sum(axis=0)
        posterior /= total
        penalty = point @ (self.lasso + self.ridge * point / 2)
        return float(self.cases @ (np.log(total) - own) + penalty), posterior

    def gradient(self, point: Floats, posterior: Evidence) -> Floats:
        residual = posterior.copy()
        residual.reshape(-1)[self.own] -= 1
        residual *= self.cases.astype(residual.dtype)
        offsets = np.where(np.isfinite(self.log_prior), residual.sum(axis=1), 0)
        slope: Floats = np.concatenate([self.flat @ residual.reshape(-1), offsets])
        penalised: Floats = slope + self.lasso + self.ridge * point
        return penalised

    def hessian(self, terms: Ints, posterior: Evidence) -> Floats:
        """For these terms and the offsets: the covariance of evidence under the posterior."""
        n = len(terms)
        total = np.zeros((n + self.n_classes, n + self.n_classes))
        step = max(256, _BLOCK_CELLS // ((n + 1) * self.n_classes))
        for first in range(0, posterior.shape[1], step):
            rows = slice(first, first + step)
            p, block = posterior[:, rows], self.evidence[terms, :, rows]
            mass = p * self.cases[rows].astype(p.dtype)
            if self.n_classes == 2:
                spread: Evidence = block[:, 1] - block[:, 0]
                variance = mass[0] * p[1]
                total[:n, n:] += np.outer(spread @ variance, [-1, 1])
                spread *= np.sqrt(variance)
            else:
                block -= np.einsum("tkn,kn->tn", block, p)[:, None]
                total[:n, n:] += np.einsum("tkn,kn->tk", block, mass)
                block *= np.sqrt(mass)
                spread = block.reshape(n, p.size)
            total[:n, :n] += spread @ spread.T
            between = (mass @ p.T).astype(np.float64)
            total[n:, n:] += np.diag(between.sum(axis=1)) - between
        total[n:, :n] = total[:n, n:].T
        return total


def _newton(problem: _Problem, point: Floats, tolerance: float) -> tuple[Floats, float, Evidence]:
    offsets = np.arange(problem.n_terms, len(point))
    loss, posterior = problem.loss(point)
    for _ in range(_MOST_STEPS):
        slope = problem.gradient(point, posterior)
        terms = np.flatnonzero(((point > 0) | (slope < 0))[: problem.n_terms])
        moving = np.concatenate([terms, offsets])
        curvature = problem.hessian(terms, posterior)
        # The extra covers what single precision loses between copies of a term.
        np.fill_diagonal(curvature, curvature.diagonal() * (1 + 1e-5) + problem.ridge[moving])
        step = np.zeros(len(point))
        step[moving] = _bounded_step(curvature, slope[moving], point[terms])
        promised = -slope @ step / 2
        for length in 0.5 ** np.arange(12 if promised > tolerance else 1):
            trial = point + length * step
            trial_loss, trial_posterior = problem.loss(trial)
            if trial_loss < loss + tolerance / 2:
                point, loss, posterior = trial, trial_loss, trial_posterior
                break
        else:
            break
        if promised <= tolerance + 1e-7 * loss:
            break
    return point, loss, posterior


def _bounded_step(curvature: Floats, slope: Floats, weights: Floats) -> Floats:
    """The step to the least of a quadratic, keeping the leading `weights` at 0 or more."""
    from scipy.linalg import solve_triangular
    from scipy.optimize import nnls

    n = len(weights)
    # The offsets are unbounded, so they are solved for in terms of the weights.
    solved = np.linalg.solve(curvature[n:, n:], np.column_stack([curvature[n:, :n], slope[n:]]))
    step = np.zeros(n)
    if n:
        through = curvature[:n, n:] @ solved
        lower = np.linalg.cholesky(curvature[:n, :n] - through[:, :n])
        pull = solve_triangular(lower, slope[:n] - through[:, n], lower=True, check_finite=False)
        step = nnls(lower.T, lower.T @ weights - pull, maxiter=30 * n)[0] - weights
    return np.concatenate([step, -solved[:, :n] @ step - solved[:, n]])


def _quasi_newton(
    problem: _Problem, point: Floats, tolerance: float
) -> tuple[Floats, float, Evidence]:
    from scipy.optimize import Bounds, minimize

    # In units of each term's spread the problem is far better conditioned.
    spreads = [term.var(axis=0) @ problem.cases for term in problem.evidence]
    offsets = np.full(problem.n_classes, problem.cases.sum() / problem.n_classes)
    scale = np.sqrt(np.concatenate([spreads, offsets]) + problem.ridge)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        loss, posterior = problem.loss(scaled / scale)
        return loss, problem.gradient(scaled / scale, posterior) / scale

    lowest = np.where(np.arange(len(point)) < problem.n_terms, 0, -np.inf)
    options: Any = {"maxiter": 300, "ftol": 1e-8, "gtol": tolerance}
    found: Any = minimize(
        objective,
        point * scale,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lowest, np.inf),
        options=options,
    )
    return found.x / scale, *problem.loss(found.x / scale)

"""The weights of terms, and offsets of classes, that best predict rows from held-out evidence."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, run_starts

Evidence = NDArray[np.floating]

# Newton's method needs a few passes over the evidence where L-BFGS-B needs a hundred, but each
# of its steps costs the square of the number of terms.
_MOST_NEWTON_TERMS = 600
_MOST_STEPS = 60
# Keeps the offsets finite, and unique: only their differences matter.
_OFFSET_RIDGE = 1e-3
# Of many rows, one in this many gives the point to start from.
_PILOT = 10
# The curvature is at first taken from this many rows, and at least so many for each unknown.
_CURVATURE_ROWS, _ROWS_A_UNKNOWN = 2000, 40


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
    if len(codes) > _PILOT * _CURVATURE_ROWS and not (start and len(start.weights)):
        # The first steps need few rows. Any start will do, and callers' rows are well mixed.
        some = slice(len(codes) // _PILOT)
        pilot = evidence[:, :, some].copy(), codes[some], problem.cases[some] * _PILOT
        loose = _PILOT * len(point)
        start = fit_term_weights(*pilot, log_prior, lasso=lasso, ridge=ridge, tolerance=loose)
    if start is not None:
        point[: len(start.weights)], point[len(evidence) :] = start.weights, start.offsets
    search = _newton if len(evidence) <= _MOST_NEWTON_TERMS else _quasi_newton
    with parallel.alone(but_for_runs=True):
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

    def hessian(self, terms: Ints, posterior: Evidence, most_rows: int) -> Floats:
        """For these terms and the offsets: the covariance of evidence under the posterior."""
        n, (rows, cases) = len(terms), _most_in_doubt(posterior, self.cases, most_rows)

        def of_block(at: slice) -> Floats:
            total = np.zeros((n + self.n_classes, n + self.n_classes))
            if rows is None:
                p, block = posterior[:, at], self.evidence[terms, :, at]
            else:
                p, block = posterior[:, rows[at]], self.evidence.take(rows[at], axis=2)
                block = block if n == self.n_terms else block[terms]
            mass = p * cases[at].astype(p.dtype)
            if self.n_classes == 2:
                spread: Evidence = block[:, 1] - block[:, 0]
                variance = mass[0] * p[1]
                total[:n, n:] = np.outer(spread @ variance, [-1, 1])
                spread *= np.sqrt(variance)
            else:
                block -= np.einsum("tkn,kn->tn", block, p)[:, None]
                total[:n, n:] = np.einsum("tkn,kn->tk", block, mass)
                block *= np.sqrt(mass)
                spread = block.reshape(n, p.size)
            between = (mass @ p.T).astype(np.float64)
            total[:n, :n], total[n:, :n] = spread @ spread.T, total[:n, n:].T
            total[n:, n:] = np.diag(between.sum(axis=1)) - between
            return total

        step = max(256, parallel.BLOCK_CELLS // ((n + 1) * self.n_classes))
        blocks, cells = parallel.slices(len(cases), step), n * self.n_classes * len(cases)
        return parallel.fold(of_block, blocks, cells, lambda a, b: a + b)


def _most_in_doubt(posterior: Evidence, cases: Floats, count: int) -> tuple[Ints | None, Floats]:
    """About `count` rows, or None for all, with weights that make them stand for all.

    A row adds to the curvature as far as its class is in doubt, and is taken as readily.
    """
    if len(cases) <= 2 * count:
        return None, cases
    doubt = cases * (1.001 - np.einsum("kn,kn->n", posterior, posterior))
    chances = np.minimum(doubt * (count / doubt.sum()), 1)
    running = chances.cumsum()
    marks = running.searchsorted(np.arange(0.5, running[-1]))
    rows = marks[run_starts(marks)]
    return rows, cases[rows] / chances[rows]


def _newton(problem: _Problem, point: Floats, tolerance: float) -> tuple[Floats, float, Evidence]:
    """The slope is of all rows, so a curvature from some of them still leads to the least loss."""
    offsets = np.arange(problem.n_terms, len(point))
    loss, posterior = problem.loss(point)
    most_rows = max(_CURVATURE_ROWS, _ROWS_A_UNKNOWN * len(point))
    for _ in range(_MOST_STEPS):
        slope = problem.gradient(point, posterior)
        terms = np.flatnonzero(((point > 0) | (slope < 0))[: problem.n_terms])
        moving = np.concatenate([terms, offsets])
        curvature = problem.hessian(terms, posterior, most_rows)
        # The extra covers what single precision loses between copies of a term.
        np.fill_diagonal(curvature, curvature.diagonal() * (1 + 1e-5) + problem.ridge[moving])
        step = np.zeros(len(point))
        step[moving] = _bounded_step(curvature, slope[moving], point[terms])
        promised, before = -slope @ step / 2, loss
        for length in 0.5 ** np.arange(12 if promised > tolerance else 1):
            trial = point + length * step
            trial_loss, trial_posterior = problem.loss(trial)
            if trial_loss < loss + tolerance / 2:
                point, loss, posterior = trial, trial_loss, trial_posterior
                break
        if promised <= tolerance + 1e-5 * loss:
            break
        if length < 1 or before - loss < promised / 2:
            # The rows may have missed those where a rare term or class counts.
            if loss == before and most_rows * 2 >= len(problem.cases):
                break
            most_rows *= 4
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

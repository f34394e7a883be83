import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_softmax

from bayesnb.fitting import term_weights
from bayesnb.fitting.term_weights import fit_term_weights


def evidence_of(n_classes, rows=600):
    """Two copies of a signal, a second signal, noise, and a signal turned upside down."""
    rng = np.random.default_rng(0)
    codes = rng.integers(n_classes, size=rows)
    first, second, third = rng.normal(np.eye(n_classes)[:, codes], size=(3, n_classes, rows))
    terms = [first, first, second + np.arange(n_classes)[:, None], rng.normal(size=first.shape)]
    return np.array([*terms, -third]), codes, np.full(n_classes, -np.log(n_classes))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("most_newton_terms", [0, 600])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_it_finds_the_least_penalised_loss(n_classes, most_newton_terms, dtype, monkeypatch):
    monkeypatch.setattr(term_weights, "_MOST_NEWTON_TERMS", most_newton_terms)
    evidence, codes, log_prior = evidence_of(n_classes)

    def loss(point):
        w, offsets = point[:5], point[5:, None]
        scores = log_softmax(np.tensordot(w, evidence, 1) + offsets, axis=0)
        return -scores[codes, np.arange(len(codes))].sum() + w.sum() + w @ w / 2

    bounds = [(0, None)] * 5 + [(None, None)] * n_classes
    want = minimize(loss, np.zeros(5 + n_classes), bounds=bounds, tol=1e-12)
    got = fit_term_weights(evidence.astype(dtype), codes, None, log_prior)
    assert_allclose(got.weights, want.x[:5], atol=5e-3)
    assert loss(np.r_[got.weights, got.offsets]) == pytest.approx(want.fun, abs=0.01)
    assert got.weights[4] == 0


def test_case_weights_are_repeats():
    evidence, codes, log_prior = evidence_of(3)
    times = np.arange(len(codes)) % 3
    weighted = fit_term_weights(evidence, codes, times.astype(float), log_prior)
    repeated = fit_term_weights(evidence.repeat(times, 2), codes.repeat(times), None, log_prior)
    assert_allclose(weighted.weights, repeated.weights, atol=1e-8)


def test_a_class_without_rows_changes_nothing():
    evidence, codes, log_prior = evidence_of(2)
    wider = np.pad(evidence, [(0, 0), (0, 1), (0, 0)])
    got = fit_term_weights(wider, codes, None, np.r_[log_prior, -np.inf])
    want = fit_term_weights(evidence, codes, None, log_prior)
    assert_allclose(got.weights, want.weights, atol=1e-4)
    assert got.offsets[2] == pytest.approx(0, abs=1e-4)


def test_without_terms_the_offsets_give_the_class_proportions():
    got = fit_term_weights(np.zeros((0, 2, 40)), np.arange(40) // 30, None, np.log([0.5, 0.5]))
    assert_allclose(got.posterior[:, 0], [0.75, 0.25], atol=1e-3)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_a_pilot_and_a_sampled_curvature_reach_the_same_least(n_classes, is_sorted, monkeypatch):
    evidence, codes, log_prior = evidence_of(n_classes, 40_000)
    # This term speaks in five rows, and the last class has eight.
    evidence[3] = 0
    evidence[3, codes[-5:], np.arange(-5, 0)] = 8
    codes[8:] = np.where(codes[8:] == n_classes - 1, 0, codes[8:]) if n_classes > 2 else codes[8:]
    codes[:8] = n_classes - 1
    order = codes.argsort() if is_sorted else slice(None)
    problem = evidence[:, :, order].astype(np.float32), codes[order], None, log_prior
    got = fit_term_weights(*problem)
    monkeypatch.setattr(term_weights, "_CURVATURE_ROWS", len(codes))
    want = fit_term_weights(*problem)
    assert got.loss == pytest.approx(want.loss, abs=0.3)
    assert_allclose(got.weights[[2, 4]], want.weights[[2, 4]], atol=2e-3)

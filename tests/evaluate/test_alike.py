import numpy as np
import pytest

import bayesnb as nb
from bayesnb.core.arrays import run_starts
from bayesnb.evaluate import alike, held_out
from bayesnb.families import binned, gaussian, kde
from bayesnb.families.edges import quantile_edges, quantiles_alike_without
from bayesnb.summaries.points import Points
from tests.catalogue import allow_warnings, varied
from tests.evaluate.test_cross_validation import refitted
from tests.support import close

pytestmark = allow_warnings
COLUMNS = {
    "distinct": lambda random, n: random.normal(size=n),
    "rounded": lambda random, n: random.normal(size=n).round(1),
    "counts": lambda random, n: random.poisson(2, n).astype(float),
    "mostly zero": lambda random, n: random.exponential(size=n) * (random.random(n) < 0.2),
    "two heaps": lambda random, n: random.normal(size=n).clip(-1, 0.8).round(2),
    "gaps": lambda random, n: np.where(random.random(n) < 0.2, np.nan, random.integers(12, size=n)),
}


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("each_weight", [[1.0], [1.0, 2.0, 7.0], [0.3, 1.1]])
@pytest.mark.parametrize("bins", [2, 5, 10])
def test_rows_with_one_key_leave_the_same_edges(column, each_weight, bins):
    random = np.random.default_rng(bins)
    x, weights = COLUMNS[column](random, 120), random.choice(each_weight, 120)
    keys, first = quantiles_alike_without(x, weights, bins), {}
    for row, key in enumerate(keys):
        others = Points(x, weights)[~np.isnan(x) & (np.arange(120) != row)]
        edges = quantile_edges(others, bins)
        assert edges == pytest.approx(first.setdefault(key, edges), abs=1e-9)


def test_the_keys_do_not_grow_with_the_rows():
    x = np.random.default_rng(0).normal(size=20_000)
    assert len(run_starts(np.sort(quantiles_alike_without(x, np.ones(len(x)), 10)))) <= 28


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + z + f", {"family": binned(3), "laplace": 1}),
        ("y ~ log(z) + n", {"family": binned(4), "prior": [1, 2, 3]}),
        ("y ~ cut(z, 4) + cut(x, 3, labels=FALSE)", {}),
        ("y ~ cut(z, 3):g + scale(x) + n", {"laplace": 1}),
        ("y ~ scale(x) + I(scale(z)^2)", {}),
        ("y ~ scale(x) + scale(z)", {"family": gaussian(var_smoothing=0.1)}),
        ("y ~ scale(x)", {"family": binned(3)}),
        ("y ~ scale(x) + scale(z) + g", {"method": "lda"}),
        ("y ~ scale(x) + scale(z)", {"method": "rda", "gamma": 0.5, "lambda_": 0.5}),
        ("y ~ x + cut(z, 3)", {"family": binned(3), "na_action": "omit"}),
    ],
)
def test_leaving_one_out_by_sets_equals_refitting(formula, options, weights, monkeypatch):
    monkeypatch.setattr(alike, "_ROWS_A_SET", 0)
    data = varied(80).assign(w=np.arange(80) % 3)
    data.loc[5, "z"], data.loc[6, "y"] = 40, None
    options = dict(options, weights=weights)
    folds = np.random.default_rng(0).permutation(80)
    got = nb.cross_validate(formula, data, folds, **options).posterior
    fitter = getattr(nb, options.pop("method", "naive_bayes"))
    data = data.assign(y=data["y"].astype(object))
    want = refitted(lambda rows: fitter(formula, rows, **options), data, folds, ["a", "b", "c"])
    close(got, want, 1e-8)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + z", {"family": "binned", "laplace": 1}),
        ("y ~ cut(x, 5) + scale(z)", {"laplace": 1}),
        ("y ~ scale(z)", {"family": kde()}),
        ("y ~ scale(x) + z", {"method": "qda"}),
    ],
)
def test_they_refit_no_ordinary_row(formula, options, monkeypatch):
    monkeypatch.setattr(held_out, "summarize_rows", pytest.fail)
    assert len(nb.cross_validate(formula, varied(2000), "loo", **options).predicted) == 2000

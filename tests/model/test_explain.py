"""`explain` against SciPy's densities, and `augment`."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax

import bayesnb as nb
from tests.support import close, mixed

DATA = mixed(200)


def term(parts, name):
    return parts.xs(name, level="term")


def test_each_contribution_is_a_log_density():
    fit = nb.naive_bayes("y ~ .", DATA, family={"z": "lognormal", "n": "poisson"})
    parts = fit.explain(DATA)
    assert list(parts.loc[0].index) == ["(prior)", "x", "z", "n", "f"]
    for label, rows in DATA.groupby("y"):
        logs = np.log(rows["z"])
        want = {
            "(prior)": np.full(200, np.log(len(rows) / 200)),
            "x": stats.norm.logpdf(DATA["x"], rows["x"].mean(), rows["x"].std()),
            "z": stats.lognorm.logpdf(DATA["z"], logs.std(), scale=np.exp(logs.mean())),
            "n": stats.poisson.logpmf(DATA["n"], rows["n"].mean()),
            "f": np.log(DATA["f"].map(rows["f"].value_counts(normalize=True)).astype(float)),
        }
        for name, values in want.items():
            close(term(parts, name)[label], np.nan_to_num(values))


def test_joint_and_kernel_terms():
    data = DATA.dropna()
    parts = nb.naive_bayes("y ~ joint(z, n) + x", data, kernel=True, bw=0.8).explain(data)
    for label, rows in data.groupby("y"):
        normal = stats.multivariate_normal(rows[["z", "n"]].mean(), rows[["z", "n"]].cov())
        close(term(parts, "joint(z, n)")[label], normal.logpdf(data[["z", "n"]]))
        kernels = stats.gaussian_kde(rows["x"], 0.8 / rows["x"].std())
        close(term(parts, "x")[label], kernels.logpdf(data["x"]), 0.002)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ .", {"prior": [0.1, 0.1, 0.8]}),
        ("y ~ .", {"kernel": "epanechnikov"}),
        ("y ~ .", {"family": "binned"}),
        ("y ~ n + z + f", {"family": "multinomial"}),
        ("y ~ n + f", {"family": "bernoulli"}),
        ("y ~ joint(x, log(z)) + f:cut(n, 3)", {}),
    ],
)
def test_contributions_add_up_to_the_posterior(formula, options):
    fit = nb.naive_bayes(formula, DATA, **options)
    totals = fit.explain(DATA).groupby(level="row").sum()
    close(softmax(totals, axis=1), fit.predict(DATA, type="raw"), 1e-12)


def test_an_unseen_level_contributes_nothing_and_an_empty_class_is_impossible():
    data = DATA.assign(y=pd.Categorical(DATA["y"], list("abcd")))
    with pytest.warns(nb.BayesnbWarning, match="'new' in 'f'"):
        parts = nb.naive_bayes("y ~ f + z", data).explain({"f": "new", "z": 3})
    close(parts.loc[0].loc["f"], [0] * 4, 0)
    assert parts["d"].sum() == -np.inf


def test_explain_keeps_row_labels():
    fit = nb.naive_bayes("y ~ z", DATA)
    parts = fit.explain(DATA[:3].set_axis(["q", "p", "q"]))
    assert list(parts.index.get_level_values("row")) == list("qqppqq")
    close(parts, fit.explain(DATA[:3]), 0)
    assert fit.explain(DATA[:0]).shape == (0, 3)


@pytest.mark.parametrize("method", [nb.naive_bayes, nb.lda, nb.qda])
def test_augment_adds_the_predictions_to_a_copy(method):
    fit, new = method("y ~ log(z) + n", DATA), DATA[:6].set_axis([5, 5, 3, 2, 1, 1])
    before = new.copy()
    got = fit.augment(new)
    assert list(got) == [*new, "predicted", "posterior_a", "posterior_b", "posterior_c"]
    pd.testing.assert_frame_equal(got[list(new)], new)
    pd.testing.assert_series_equal(got["predicted"], fit.predict(new), check_names=False)
    close(got.filter(like="posterior_"), fit.predict(new, type="raw"), 0)
    got.iloc[0, got.columns.get_loc("z")] = -1
    pd.testing.assert_frame_equal(new, before)


def test_augment_overwrites_no_column():
    fit = nb.naive_bayes("y ~ z", DATA)
    with pytest.raises(nb.DataError, match="already has 'predicted'"):
        fit.augment(fit.augment(DATA))

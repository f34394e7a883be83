"""Each family beside scikit-learn or scipy.stats."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import naive_bayes as sklearn
from sklearn.preprocessing import KBinsDiscretizer

import bayesnb as nb
from bayesnb.families import binned, categorical, gaussian
from tests.catalogue import varied
from tests.support import close

DATA, NEW = varied(400), varied(60, seed=5)


def raw(formula, **options):
    return nb.naive_bayes(formula, DATA, **options).predict(NEW, "raw")


def bayes_rule(log_density):
    """Posteriors from a function of one class's training rows."""
    scores = [np.log(len(rows)) + log_density(rows) for _, rows in DATA.groupby("y")]
    return special.softmax(np.transpose(scores), axis=1)


def test_gaussian_can_be_scikit_learns():
    cancer = nb.datasets.breast_cancer()
    x, y = cancer.iloc[:, :30], cancer["diagnosis"]
    fit = nb.naive_bayes(x, y, family=gaussian(ddof=0, var_smoothing=1e-9))
    close(fit.predict(x, "raw"), sklearn.GaussianNB().fit(x, y).predict_proba(x))


def test_gaussian_classes_far_apart_keep_their_precision():
    x = np.array([0, 1, 2, 0.5, 1.5, 3, 1e8, 1e8 + 1, 1e8 + 2])
    fit = nb.naive_bayes("y ~ x", {"y": list("aaabbbccc"), "x": x})
    scores = [stats.norm.logpdf(1.2, own.mean(), own.std(ddof=1)) for own in x.reshape(3, 3)]
    close(fit.predict({"x": 1.2}, "raw"), [special.softmax(scores)])


def test_lognormal_is_scipys_jacobian_included():
    fit = nb.naive_bayes("y ~ z", DATA, family="lognormal")
    logs = np.log(DATA["z"]).groupby(DATA["y"])
    close(fit.tables["z"][["meanlog", "sdlog"]], logs.agg(["mean", "std"]))
    want = stats.lognorm.logpdf(NEW[["z"]], logs.std(), scale=np.exp(logs.mean()))
    close(fit.explain(NEW).xs("z", level="term"), want)


@pytest.mark.parametrize("laplace", [0, 2])
def test_poisson_is_scipys_and_skips_missing_cells(laplace):
    def log_density(rows):
        rate = (rows["m"].sum() + laplace) / rows["m"].count()
        return np.nan_to_num(stats.poisson.logpmf(NEW["m"], rate))

    close(raw("y ~ m", family="poisson", laplace=laplace), bayes_rule(log_density))


def test_a_poisson_rate_of_zero_is_scored_as_half_a_count():
    fit = nb.naive_bayes("y ~ n", {"y": list("aaaabb"), "n": [0, 0, 0, 0, 1, 3]}, family="poisson")
    close(fit.explain({"n": 2}).iloc[1], stats.poisson.logpmf(2, [0.5 / 4, 2]))


def test_categorical_is_scikit_learns():
    def codes(frame):
        return np.column_stack([frame["g"] == "high", frame["b"]])

    theirs = sklearn.CategoricalNB(alpha=1.5).fit(codes(DATA), DATA["y"])
    close(raw("y ~ g + b", laplace=1.5), theirs.predict_proba(codes(NEW)))


@pytest.mark.parametrize("p", [None, [0.1, 0.2, 0.3, 0.4], {"s": 4, "r": 3, "q": 2, "p": 1}])
def test_the_m_estimate(p):
    counts = pd.crosstab(DATA["y"], DATA["f"])
    prior = np.full(4, 0.25) if p is None else np.arange(1, 5) / 10
    table = nb.naive_bayes("y ~ f", DATA, family=categorical(m=7, p=p)).tables["f"]
    close(table, (counts + 7 * prior).div(counts.sum(axis=1) + 7, axis=0))


def test_binned_is_scikit_learns_pipeline():
    edges = DATA["z"].quantile(np.linspace(0, 1, 8)).to_numpy()
    bins = KBinsDiscretizer(7, encode="ordinal", strategy="uniform").fit(DATA[["z"]])
    # scikit-learn closes its bins on the left.
    bins.bin_edges_[0] = np.nextafter(edges, np.inf)
    theirs = sklearn.CategoricalNB().fit(bins.transform(DATA[["z"]]), DATA["y"])
    want = theirs.predict_proba(bins.transform(NEW[["z"]]))
    close(raw("y ~ z", family=binned(7), laplace=1), want)
    close(raw("y ~ z", family=binned(edges, laplace=1)), want)


def test_a_joint_factor_is_one_factor_of_the_combinations_that_occur():
    titanic = nb.datasets.titanic()
    fit = nb.naive_bayes("Survived ~ Class:Sex:Age", titanic)
    assert fit.tables["Class:Sex:Age"].shape == (2, 14)
    counts = titanic.unstack("Survived").query("No > 0 and Yes > 0")
    cells = counts.index.to_frame()
    close(fit.predict(cells, "raw"), counts.div(counts.sum(axis=1), axis=0))
    likelihood = counts / [1490, 711]
    uniform = nb.naive_bayes("Survived ~ Class:Sex:Age", titanic, "uniform")
    close(uniform.predict(cells, "raw"), likelihood.div(likelihood.sum(axis=1), axis=0))


def test_a_joint_normal_is_scipys_and_marginalises_missing_cells():
    def log_density(rows):
        complete = rows[["x", "z"]].dropna()
        both = stats.multivariate_normal(complete.mean(), complete.cov()).logpdf(NEW[["x", "z"]])
        alone = stats.norm.logpdf(NEW["z"], complete["z"].mean(), complete["z"].std())
        return np.where(NEW["x"].isna(), alone, both)

    assert NEW["x"].isna().any()
    close(raw("y ~ joint(x, z)"), bayes_rule(log_density))


@pytest.mark.parametrize(
    ("family", "value"),
    [
        ("lognormal", 0),
        ("poisson", -1),
        ("poisson", 1.5),
        ("bernoulli", -1),
        ("multinomial", -2),
        (nb.families.kde(bounds=(0, None)), -1),
        ("gaussian", np.inf),
        ("binned", -np.inf),
    ],
)
def test_a_value_outside_the_support_is_named_with_its_row(family, value):
    good = DATA.assign(n=DATA["n"] + 1.0).set_axis(DATA.index + 1000)
    bad = good.assign(n=good["n"].mask(good.index == 1234, value))
    with pytest.raises(nb.DataError, match=r"'n' is .* in row 1234"):
        nb.naive_bayes("y ~ m + n", bad, family={"n": family})
    with pytest.raises(nb.DataError, match=r"'n' is .* in row 1234"):
        nb.naive_bayes("y ~ m + n", good, family={"n": family}).predict(bad)


@pytest.mark.parametrize("bad", [-1, 2**60])
@pytest.mark.parametrize("dtype", ["int64", "float64"])
def test_poisson_refuses_what_is_no_count_in_integers_too(bad, dtype):
    data = pd.DataFrame({"y": list("aabb"), "x": [1, 2, bad, 3]}).astype({"x": dtype})
    with pytest.raises(nb.DataError, match=r"'x' is .* in row 2\. The Poisson family needs counts"):
        nb.naive_bayes("y ~ x", data, family="poisson")

"""The errors and intervals of `tidy`."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.rates import confint_poisson
from statsmodels.stats.weightstats import DescrStatsW

import bayesnb as nb
from tests.catalogue import allow_warnings, each_spec, varied
from tests.support import close, mixed

DATA = mixed(200)
OWN = DATA[DATA["y"] == "b"]
SPREAD = ["std_error", "lower", "upper"]


def of_b(fit, level=0.9):
    return fit.tidy(level).query("`class` == 'b'")[SPREAD].to_numpy()


def wilson(count, n):
    return [
        np.sqrt(count * (n - count) / n**3),
        *stats.binomtest(count, n).proportion_ci(0.9, "wilson"),
    ]


@pytest.mark.parametrize("family", ["gaussian", "lognormal"])
def test_means_and_sds(family):
    values = np.log(OWN["z"]) if family == "lognormal" else OWN["z"]
    prior, mean, sd = of_b(nb.naive_bayes("y ~ z", DATA, family=family))
    described, df = DescrStatsW(values), len(values) - 1
    close(prior, wilson(len(OWN), len(DATA)))
    close(mean, [described.std_mean, *described.tconfint_mean(0.1)])
    close(sd, values.std() * np.sqrt([1 / (2 * df), *df / stats.chi2.ppf([0.95, 0.05], df)]))


@pytest.mark.parametrize("laplace", [0, 2])
def test_probabilities(laplace):
    for formula, family, counts in [
        ("y ~ f", "categorical", OWN["f"].value_counts().sort_index()),
        ("y ~ n", "bernoulli", [(OWN["n"] == 0).sum(), (OWN["n"] > 0).sum()]),
        ("y ~ n + m", "multinomial", [OWN["n"].sum(), OWN["n"].sum() * 2]),
    ]:
        counts = np.add(counts, laplace)
        fit = nb.naive_bayes(formula, DATA.assign(m=DATA["n"] * 2), family=family, laplace=laplace)
        close(of_b(fit)[1:], [wilson(count, counts.sum()) for count in counts])


def test_a_poisson_rate():
    total, n = OWN["n"].sum(), len(OWN)
    want = [np.sqrt(total) / n, *confint_poisson(total, n, "exact-c", alpha=0.1)]
    close(of_b(nb.naive_bayes("y ~ n", DATA, family="poisson"))[1], want)


def test_ldas_means_are_those_of_a_linear_model():
    linear = smf.ols("z ~ 0 + y", DATA).fit()
    want = [linear.bse["y[b]"], *linear.conf_int(0.1).loc["y[b]"]]
    close(of_b(nb.lda("y ~ z + n", DATA))[1], want)


def test_joint_intervals_cover_the_truth_as_often_as_they_say():
    values = np.random.default_rng(0).multivariate_normal([0, 3], [[1, 1], [1, 4]], 60_000)
    tidy = nb.qda(values, np.arange(len(values)) % 1000).tidy(0.9)[1000:]
    truth = np.tile([0, 3, 1, 1, 4], 1000)
    groups = tidy.assign(covers=(tidy["lower"] < truth) & (truth < tidy["upper"])).groupby(
        "parameter"
    )
    close(groups["covers"].mean(), [0.9] * 5, 0.03)
    close(groups["std_error"].mean() / groups["estimate"].std(), [1] * 5, 0.07)


@allow_warnings
def test_what_a_class_did_not_estimate_has_no_error():
    data = DATA.assign(x=DATA["x"].mask(DATA["y"] == "b"), f=DATA["f"].mask(DATA["y"] == "b"))
    data["n"] = data["n"].mask(DATA["y"] == "b", 1)
    fit = nb.naive_bayes("y ~ .", data, "uniform", family={"z": "kde"})
    assert np.isnan(of_b(fit)).all()


@allow_warnings
@each_spec()
def test_weights_are_repeated_rows_and_intervals_hold_the_estimate(spec):
    data = varied().assign(w=lambda rows: rows.index % 3 + 1)
    got, want = (
        spec.fit(data, weights="w").tidy(),
        spec.fit(data.loc[data.index.repeat(data["w"])].drop(columns="w")).tidy(),
    )
    pd.testing.assert_frame_equal(got[SPREAD], want[SPREAD])
    assert not ((got["estimate"] < got["lower"]) | (got["estimate"] > got["upper"])).any()

"""Checks of assumptions against SciPy and statsmodels, and on data whose truth is known."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.diagnostic import normal_ad
from statsmodels.stats.multitest import multipletests

import bayesnb as nb
from tests.support import close, mixed

IRIS = nb.datasets.iris()


def check(formula, data, **options):
    return nb.check_assumptions(nb.naive_bayes(formula, data, **options), data)


def only_pair(formula, data):
    (row,) = check(formula, data).dependence.to_dict("records")
    return row


def classes(data):
    return [rows for _, rows in data.groupby("y")]


def assert_same(got, want):
    pd.testing.assert_frame_equal(got.dependence, want.dependence)
    pd.testing.assert_frame_equal(got.normality, want.normality)


def related(rows=600):
    """Within classes, a and b depend on each other, and f and g on both and on each other."""
    random = np.random.default_rng(0)
    shared, noise = random.normal(size=rows), random.normal(size=(5, rows))
    data = pd.DataFrame({"y": random.choice(["p", "q"], rows), "free": noise[4]})
    return data.assign(
        a=shared + noise[0],
        b=shared + noise[1],
        f=pd.cut(shared + noise[2], [-99, -0.6, 0.6, 99], labels=list("lmh")),
        g=np.where(shared + noise[3] > 0, "u", "v"),
    )


def test_two_numbers_get_spearmans_test():
    data = mixed(600)
    got = only_pair("y ~ z + n", data)
    want = sum((len(d) - 1) * stats.spearmanr(d["z"], d["n"])[0] ** 2 for d in classes(data))
    close([got["statistic"], got["df"], got["p_value"]], [want, 3, stats.chi2.sf(want, 3)])


def test_a_number_and_a_factor_get_kruskal_and_wallis():
    data = related()
    got = only_pair("y ~ a + f", data)
    groups = [[d["a"][d["f"] == level] for level in "lmh"] for d in classes(data)]
    close([got["statistic"], got["df"]], [sum(stats.kruskal(*x)[0] for x in groups), 4])


def test_two_factors_get_g_on_the_rows_that_have_both():
    data = related()
    data = data.assign(f=data["f"].mask(data.index % 7 == 0), g=data["g"].mask(data.index % 5 == 0))
    got, want = only_pair("y ~ f + g", data), 0
    for rows in classes(data):
        table = pd.crosstab(rows["f"], rows["g"]).to_numpy()
        n, margins = table.sum(), [table.sum(axis=0), table.sum(axis=1)]
        williams = 1 + np.prod([(n / x).sum() - 1 for x in margins]) / (6 * n * 2)
        want += stats.chi2_contingency(table, lambda_="log-likelihood")[0] / williams
    close([got["statistic"], got["df"], got["n"]], [want, 4, len(data.dropna())])


def test_effects_approach_the_usual_measures():
    data = related(20_000).assign(y="p")
    data.loc[:1, "y"] = "q"
    ranks = data["a"].rank()
    ratio = ranks.groupby(data["f"], observed=True).transform("mean").std() / ranks.std()
    want = {
        "y ~ a + b": stats.spearmanr(data["a"], data["b"])[0],
        "y ~ a + f": ratio,
        "y ~ f + g": stats.contingency.association(pd.crosstab(data["f"], data["g"])),
    }
    close([only_pair(formula, data)["effect"] for formula in want], list(want.values()), 1e-3)


def test_dependence_is_within_classes_and_signs_do_not_cancel():
    data = related()
    side = np.where(data["y"] == "p", 1, -1)
    assert only_pair("y ~ a + b", data.assign(b=data["b"] * side))["flagged"]
    apart = data.assign(a=data["a"] + 9 * side, free=data["free"] + 9 * side)
    assert not only_pair("y ~ a + free", apart)["flagged"]


def test_remedies_do_not_overlap_and_each_term_removes_its_finding():
    data = related().rename(columns={"a": "a 1"})
    found = check("y ~ .", data).dependence.query("flagged")
    assert set(found["remedy"]) == {"joint(`a 1`, b)", "f:g", "calibrate=True"}
    for remedy in ("joint(`a 1`, b)", "f:g"):
        after = check(f"y ~ {remedy} + free", data).dependence
        assert len(after)
        assert not after["flagged"].any()


def test_pairs_inside_one_term_are_left_alone():
    table = check("Species ~ joint(Sepal.Length, Sepal.Width) + Petal.Length", IRIS).dependence
    assert list(table["second"]) == ["Petal.Length"] * 2
    assert set(table["remedy"]) == {"joint(Sepal.Length, Sepal.Width, Petal.Length)"}
    for method in (nb.lda, nb.qda):
        checks = nb.check_assumptions(method("Species ~ .", IRIS), IRIS)
        assert (len(checks.dependence), len(checks.normality)) == (0, 12)


def test_a_copy_is_found_among_many_levels_and_rare_words():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"y": np.arange(4000) % 2, "f": pd.Categorical(random.choice(300, 4000))})
    data["word"] = (random.random(4000) < 0.03).astype(int)
    data = data.assign(g=data["f"], same=data["word"])
    found = check("y ~ .", data, family="bernoulli").dependence.query("flagged")
    assert set(found["remedy"]) == {"calibrate=True", "I(word > 0):I(same > 0)"}
    close(found["effect"], [1, 1])


def test_normality_and_holms_adjustment():
    data = mixed(400)
    checks = check("y ~ .", data, family={"z": "lognormal", "n": "poisson"})
    table = checks.normality
    assert sorted(table["predictor"]) == list("xxxzzz")
    for row in table.to_dict("records"):
        values = data.loc[data["y"] == row["class"], row["predictor"]].dropna().to_numpy()
        values = np.log(values) if row["predictor"] == "z" else values
        gap = stats.kstest(stats.zscore(values, ddof=1), stats.norm.cdf)[0] - 0.5 / len(values)
        got = [row[name] for name in ("n", "skewness", "effect", "statistic", "p_value")]
        close(got, [len(values), stats.skew(values), gap, *normal_ad(values)])
    for table in (checks.normality, checks.dependence):
        close(table["p_adjusted"], multipletests(table["p_value"], method="holm")[1])


def test_remedies_for_shape():
    data = related()
    data = data.assign(skewed=np.exp(data["a"]), humps=data["free"] + 9 * (data.index % 2))

    def remedies(formula, **options):
        found = check(formula, data, **options).normality.query("flagged")
        return dict(zip(found["predictor"], found["remedy"], strict=True))

    assert remedies("y ~ skewed + humps") == {
        "skewed": "family={'skewed': 'lognormal'}",
        "humps": "family={'humps': 'kde'}",
    }
    assert remedies("y ~ skewed + b") == {"skewed": "joint(log(skewed), b)"}
    assert remedies("y ~ joint(skewed, b)") == {"skewed": "log(skewed)"}
    assert remedies("y ~ log(skewed)") == remedies("y ~ skewed", family="lognormal") == {}
    assert remedies("y ~ humps", kernel=True) == {}


def test_a_far_outlier_is_a_finding():
    data = related()
    data.loc[0, "a"] = 1e9
    assert check("y ~ a", data).normality.query("flagged")["class"].tolist() == [data["y"][0]]


def test_many_rows_of_slight_departures_are_sampled_and_not_flagged():
    random = np.random.default_rng(0)
    values = random.normal(size=(300_000, 3)) + 0.25 * random.normal(size=(300_000, 1))
    data = pd.DataFrame((values * 4).round(), columns=list("abc")).assign(y=np.arange(300_000) % 2)
    checks = check("y ~ .", data)
    for table in (checks.dependence, checks.normality):
        assert (table["p_adjusted"] < 1e-6).all()
        assert not table["flagged"].any()
    assert "a sample of 100,000 of 300,000 rows" in repr(checks)
    strict = nb.check_assumptions(nb.naive_bayes("y ~ .", data), data, min_dependence=0.01)
    assert strict.dependence["flagged"].all()


def test_false_positive_rate_of_dependence():
    """One data set with 4,950 independent pairs of every kind, and a fifth of its cells missing."""
    random, rows = np.random.default_rng(0), 600
    y = random.choice(3, rows, p=[0.6, 0.3, 0.1])
    zipf = 1 / np.arange(1, 41)
    kinds = [
        lambda: random.normal(y, 1 + y),
        lambda: random.standard_cauchy(rows) + y,
        lambda: random.poisson(0.5 + y),
        lambda: pd.Categorical(np.where(random.random(rows) < 0.3, y, random.choice(4, rows))),
        lambda: pd.Categorical(random.choice(40, rows, p=zipf / zipf.sum())),
    ]
    x = pd.DataFrame({j: kinds[j % 5]() for j in range(100)})
    x = x.mask(random.random(x.shape) < 0.2)
    checks = nb.check_assumptions(nb.naive_bayes(x, y), x, y)
    rates = (checks.dependence["p_value"] < 0.05).groupby(checks.dependence["measure"]).mean()
    close(rates, [0.05] * 3, 0.02)
    assert not checks.dependence["flagged"].any()


def test_false_positive_rate_of_normality():
    x, y = np.random.default_rng(0).normal(size=(600, 100)), np.arange(600) % 10
    table = nb.check_assumptions(nb.naive_bayes(x, y), x, y).normality
    close((table["p_value"] < 0.05).mean(), 0.05, 0.02)
    assert not table["flagged"].any()


def test_weights_subset_and_omission_are_the_fits():
    data = mixed(300).assign(w=np.arange(300) % 4)
    kept = data[data["z"] > 2].dropna()
    repeated = kept.loc[kept.index.repeat(kept["w"])].drop(columns="w")
    got = check("y ~ .", data, weights="w", subset="z > 2", na_action="omit")
    assert_same(got, check("y ~ .", repeated))


def test_a_contingency_table_is_its_rows():
    titanic = nb.datasets.titanic()
    people = titanic.index.repeat(titanic).to_frame(index=False)
    assert_same(check("Survived ~ .", titanic), check("Survived ~ .", people))


def test_weights_given_as_an_array_must_be_given_again():
    data, weights = mixed(300), np.arange(300) % 4
    fit = nb.naive_bayes("y ~ .", data, weights=weights)
    with pytest.warns(nb.BayesnbWarning, match="went without: weights"):
        nb.check_assumptions(fit, data)
    want = check("y ~ .", data.assign(w=weights), weights="w")
    assert_same(nb.check_assumptions(fit, data, weights=weights), want)


def test_wide_models_are_cut_short_with_a_warning():
    x, y = np.random.default_rng(0).normal(size=(40, 300)), np.arange(40) % 2
    x[:, 299] = x[:, 250]
    fit = nb.naive_bayes(x, y)
    with pytest.warns(nb.BayesnbWarning, match="first 100 of 300"):
        assert "100 of 300 predictors" in repr(nb.check_assumptions(fit, x, y))
    assert nb.check_assumptions(fit, x, y, predictors=[250, 299]).dependence["flagged"].item()


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
def test_what_cannot_be_tested_is_said_so():
    data = mixed(100).assign(constant=1.0, blank=np.nan)
    data.loc[0, "y"] = "alone"
    checks = check("y ~ z + constant + blank", data)
    assert checks.dependence["p_value"].isna().all()
    assert checks.normality.dropna()["predictor"].tolist() == ["z"] * 3
    assert "0 of 0 pairs tested (3 more had too few rows or no spread)" in repr(checks)


def test_the_result_is_immutable_pickles_and_prints_briefly():
    checks = check("class ~ .", nb.datasets.mushrooms())
    table = checks.dependence
    table.loc[0, "effect"] = -1
    assert checks.dependence.loc[0, "effect"] > 0.5
    with pytest.raises(AttributeError, match="immutable"):
        checks.dependence = table
    assert repr(pickle.loads(pickle.dumps(checks))) == repr(checks)
    assert checks.dependence.loc[0, "remedy"] in repr(checks)
    assert len(repr(checks).splitlines()) < 20


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ([IRIS, IRIS], {}, TypeError, "in memory"),
        (IRIS, {"y": IRIS["Species"]}, TypeError, r"check_assumptions\(fit, data\)"),
        (IRIS, {"alpha": 5}, ValueError, "probability"),
        (IRIS, {"predictors": ["Petal"]}, nb.DataError, "not 'Petal'"),
        (IRIS[:0], {}, nb.DataError, "no rows"),
        (IRIS.drop(columns="Species"), {}, nb.DataError, "no column 'Species'"),
        (IRIS.replace(0.1, 0.0), {}, nb.DataError, "'Petal.Width' is 0 in row 9"),
    ],
)
def test_bad_calls(data, options, error, message):
    with pytest.raises(error, match=message):
        nb.check_assumptions(
            nb.naive_bayes("Species ~ .", IRIS, family="lognormal"), data, **options
        )

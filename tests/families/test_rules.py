"""Each case in vignettes/differences.rst where R's answer is wrong."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import bayesnb as nb
from tests.support import close

IRIS = nb.datasets.iris()


def warned(pattern, call, *arguments, **options):
    """The result of a call that must warn once, and at this file."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call(*arguments, **options)
    assert [(w.category, w.filename) for w in caught] == [(nb.BayesnbWarning, __file__)]
    assert pattern in str(caught[0].message)
    return result


def test_a_far_value_keeps_its_class():
    fit = nb.naive_bayes("Species ~ Petal.Length", IRIS)
    far = np.array([8.2, 40, 1e6])
    mean, sd = fit.tables["Petal.Length"].to_numpy().T
    want = special.log_softmax(stats.norm.logpdf(far[:, None], mean, sd), axis=1)
    np.testing.assert_allclose(fit.predict({"Petal.Length": far}, "log"), want, 1e-9, 1e-9)
    assert set(fit.predict({"Petal.Length": far})) == {"virginica"}


@pytest.mark.parametrize(("rows", "empty"), [(100, 0.001), (500, 0.001), (5000, 0.0001)])
def test_an_empty_cell_is_never_likelier_than_a_seen_one(rows, empty):
    data = {"y": ["a"] * rows + ["b"] * rows, "f": ["rare"] + ["usual"] * (2 * rows - 1)}
    fit = nb.naive_bayes("y ~ f", data)
    close(fit.predict({"f": "rare"}, "raw")["b"], [empty / (empty + 1 / rows)])
    close(fit.predict({"f": "rare"}, "raw", 0.001)["b"], [0.001 / (0.001 + 1 / rows)])


def test_a_declared_level_that_never_occurs_is_unseen():
    f = pd.Categorical(list("uvuvu"), ["u", "v", "w"])
    fit = nb.naive_bayes("y ~ f", {"y": list("aaabb"), "f": f})
    close(warned("'w' in 'f'", fit.predict, {"f": "w"}, "raw"), [[0.6, 0.4]])


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_a_constant_class_gets_the_pooled_sd(unit):
    x = np.array([0.1] * 1000 + [1, 2, 4]) * unit
    data = {"y": ["a"] * 1000 + ["b"] * 3, "x": x}
    normal = warned("'x' in class 'a'", nb.naive_bayes, "y ~ x", data)
    kernel = warned("'x' in class 'a'", nb.naive_bayes, "y ~ x", data, kernel=True)
    spreads = [normal.tables["x"].loc["a", "sd"], kernel.tables["x"]["a"].bw]
    pooled = np.sqrt(2 * x[-3:].var(ddof=1) / 1001)
    assert spreads == pytest.approx([pooled, 0.9 * pooled * 1000**-0.2], rel=1e-9, abs=0)


def test_if_no_class_has_spread_it_is_a_share_of_the_overall_sd():
    data = {"y": list("aabb"), "x": [0, 0, 3, 3]}
    fit = warned("No class has any spread in 'x'", nb.naive_bayes, "y ~ x", data)
    close(fit.tables["x"]["sd"], [0.001 * np.sqrt(3)] * 2)


def test_a_class_of_one_row_gets_the_pooled_spread():
    data = {"y": list("aaabbc"), "x": [1, 2, 3, 10, 14, 30]}
    fit = warned("'x' in class 'c'", nb.naive_bayes, "y ~ x", data)
    close(fit.tables["x"].loc["c"], [30, np.sqrt((2 + 8) / 3)])


@pytest.mark.parametrize("values", [[1, 2, 6, 9], list("uuuv")])
def test_a_class_without_values_gets_the_pooled_distribution(values):
    data = {"y": list("aabbcc"), "x": [*values, None, None]}
    fit = warned("'x' in class 'c'", nb.naive_bayes, "y ~ x", data)
    pooled = nb.naive_bayes("y ~ x", {"y": ["all"] * 4, "x": values})
    close(fit.tables["x"].loc["c"], pooled.tables["x"].loc["all"])


@pytest.mark.parametrize("kernel", [False, True])
@pytest.mark.parametrize("value", [7.7, np.nan])
def test_a_constant_or_blank_predictor_carries_no_evidence(value, kernel):
    fit = warned("'c'", nb.naive_bayes, "Species ~ .", IRIS.assign(c=value), kernel=kernel)
    want = nb.naive_bayes("Species ~ .", IRIS, kernel=kernel).predict(IRIS, "raw")
    close(fit.predict(IRIS.assign(c=-3.0), "raw"), want)


def test_an_unused_class_is_kept_with_probability_zero():
    posteriors = nb.naive_bayes("Species ~ .", IRIS[50:], "uniform").predict(IRIS, "raw")
    assert (posteriors["setosa"] == 0).all()
    close(posteriors.sum(axis=1), np.ones(150))
    with pytest.raises(nb.DataError, match="'setosa' has no rows"):
        nb.naive_bayes("Species ~ .", IRIS[50:], [1, 1, 1])


def test_rows_without_a_response_are_dropped_and_counted():
    data = IRIS.assign(Species=IRIS["Species"].mask(IRIS.index < 20))
    close(warned("20", nb.naive_bayes, "Species ~ .", data).apriori, np.array([3, 5, 5]) / 13)


def test_unseen_levels_are_skipped_with_one_warning():
    fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
    new = {"Class": ["4th", "5th"], "Sex": ["Male", "Female"], "Age": ["Adult", "Old"]}
    blank = new | {"Class": [None, None], "Age": ["Adult", None]}
    close(warned("'Old' in 'Age'", fit.predict, new, "raw"), fit.predict(blank, "raw"))


@pytest.mark.parametrize("new", [[4, 6], [4.0, 6.0], ["4", "6"], pd.Categorical([4, 6], [6, 5, 4])])
@pytest.mark.parametrize("codes", [pd.Categorical([4, 4, 6, 6]), list("4466")])
def test_levels_are_matched_by_label(codes, new):
    fit = nb.naive_bayes("y ~ f", {"y": list("aabb"), "f": codes})
    assert fit.predict({"f": new}).tolist() == ["a", "b"]


def test_an_outlier_does_not_blur_a_kernel_density():
    data = IRIS.copy()
    data.loc[0, "Petal.Length"] = 1e6
    fit = nb.naive_bayes("Species ~ Petal.Length", data, kernel=True)
    assert (fit.predict(IRIS) == IRIS["Species"]).mean() > 0.94


def test_a_kernel_density_keeps_falling_past_the_data():
    fit = nb.naive_bayes("Species ~ Sepal.Length", IRIS, kernel=True)
    assert fit.predict({"Sepal.Length": 7.9}, "raw").loc[0, "setosa"] < 1e-30


def test_outside_every_bounded_kernel_the_prior_stands():
    fit = nb.naive_bayes("Species ~ Sepal.Length", IRIS, [1, 2, 5], kernel="epanechnikov")
    close(fit.predict({"Sepal.Length": 50}, "raw"), [[1 / 8, 2 / 8, 5 / 8]])

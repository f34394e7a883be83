"""Predictor rankings against scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import expected_mutual_information

import bayesnb as nb
from tests.support import close, mixed

# Large cells' expected information comes from a series.
SERIES_ERROR = 5e-6


def gini(labels):
    return 1 - (labels.value_counts(normalize=True) ** 2).sum()


def c45(labels, levels):
    known = levels.notna()
    y, codes = labels[known], pd.factorize(levels[known])[0]
    information = known.mean() * mutual_info_score(y, codes)
    after = sum(len(part) * gini(part) for _, part in y.groupby(codes)) / len(y)
    split = entropy(levels.value_counts(dropna=False))
    chance = expected_mutual_information(pd.crosstab(y, codes).to_numpy(), len(y))
    return [
        information - known.mean() * chance,
        information,
        information / split,
        known.mean() * (gini(y) - after),
    ]


def test_factors_with_missing_cells():
    votes = nb.datasets.house_votes84()
    ranking = nb.importance("Class ~ .", votes)
    assert list(ranking) == ["adjusted_gain", "information_gain", "gain_ratio", "gini_gain"]
    assert ranking["adjusted_gain"].is_monotonic_decreasing
    assert set(ranking.index) == set(votes) - {"Class"}
    close(ranking, [c45(votes["Class"], votes[name]) for name in ranking.index], SERIES_ERROR)


@pytest.mark.parametrize("bins", [2, 7, 10])
def test_numbers_are_binned_by_quantile(bins):
    data = mixed(500)
    ranking = nb.importance("y ~ x + z", data, bins=bins)
    close(
        ranking, [c45(data["y"], pd.qcut(data[name], bins)) for name in ranking.index], SERIES_ERROR
    )


@pytest.mark.parametrize("levels", [2, 30, 400, 10**6])
def test_noise_gains_nothing_once_adjusted_however_many_levels_it_has(levels):
    votes = nb.datasets.house_votes84()[["Class", "V4", "V9"]]
    votes["noise"] = pd.Categorical(np.random.default_rng(0).integers(levels, size=len(votes)))
    ranking = nb.importance("Class ~ V4 + V9 + noise", votes)
    assert list(ranking.index) == ["V4", "V9", "noise"]
    close(ranking.loc["noise"], c45(votes["Class"], votes["noise"]), SERIES_ERROR)
    close(ranking.loc["noise", "adjusted_gain"], 0, 0.04)


def test_given_edges_and_computed_terms():
    data = mixed(500)
    ranking = nb.importance("y ~ log(z) + f:I(n > 2)", data, bins=[-np.inf, 1, 2, np.inf])
    close(
        ranking.loc["log(z)"],
        c45(data["y"], pd.cut(np.log(data["z"]), [-99, 1, 2, 99])),
        SERIES_ERROR,
    )
    joined = data["f"] + (data["n"] > 2).astype(str)
    close(ranking.drop("log(z)").iloc[0], c45(data["y"], joined), SERIES_ERROR)


def test_a_mostly_missing_predictor_is_not_flattered():
    data = mixed(2000)
    data["perfect"] = data["y"].where(data.index % 50 == 0)
    ranking = nb.importance("y ~ perfect + f", data)
    assert (ranking.loc["perfect", ["information_gain", "gini_gain"]] < 0.025).all()
    assert ranking.index[0] == "f"


def test_predictors_without_evidence_score_zero():
    data = mixed(100).assign(constant=1.5, one_level="u", blank=np.nan)
    ranking = nb.importance("y ~ constant + one_level + blank + x", data)
    assert list(ranking.index) == ["x", "constant", "one_level", "blank"]
    close(ranking[1:], np.zeros((3, 4)), 0)


def test_every_way_to_give_the_rows_agrees():
    data = mixed(300)
    weights = np.arange(300) % 4
    repeated = data.loc[data.index.repeat(weights)]
    want = nb.importance("y ~ .", repeated)
    padded = pd.concat([repeated.assign(keep=1), data.assign(keep=0)])
    for got in (
        nb.importance("y ~ .", data, weights=weights),
        nb.importance("y ~ .", data.assign(w=weights), weights="w"),
        nb.importance(repeated.drop(columns="y"), repeated["y"]),
        nb.importance("y ~ . - keep", padded, subset="keep == 1"),
        nb.importance("y ~ .", [repeated[:100], repeated[100:]]),
        nb.importance("y ~ joint(x, z) + n + f", repeated),
    ):
        pd.testing.assert_frame_equal(got, want)


def test_dropped_rows_are_reported_and_bad_bins_refused():
    data = mixed(100)
    with pytest.warns(nb.BayesnbWarning, match="missing response were dropped: 3"):
        got = nb.importance("y ~ .", data.assign(y=data["y"].mask(data.index < 3)))
    close(got, nb.importance("y ~ .", data[3:]))
    with pytest.raises(ValueError, match="bins must be 2 or more"):
        nb.importance("y ~ .", data, bins=1)


@pytest.mark.parametrize("bins", [4, 10])
def test_negating_a_predictor_changes_nothing(bins):
    credit = nb.datasets.german_credit()
    x, y = credit.select_dtypes("number"), credit["credit_risk"]
    x = x.assign(capped=x["age"].clip(upper=25), spiked=x["amount"] * (x["duration"] > 30))
    pd.testing.assert_frame_equal(nb.importance(-x, y, bins=bins), nb.importance(x, y, bins=bins))

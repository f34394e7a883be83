import numpy as np
import pandas as pd
import pytest
from statsmodels.nonparametric.bandwidths import select_bandwidth

import bayesnb as nb
from bayesnb.families.kde.bandwidth import RULES

RANDOM = np.random.RandomState(3)
SKEWED = RANDOM.gamma(2, size=300)


def bandwidth(x, rule, **options):
    data = pd.DataFrame({"y": "a", "x": x})
    return nb.naive_bayes("y ~ x", data, kernel=True, bw=rule, **options).tables["x"]["a"].bw


@pytest.mark.parametrize("rule", ["scott", "silverman", "normal_reference"])
def test_statsmodels_rules_by_name(rule):
    assert bandwidth(SKEWED, rule) == pytest.approx(select_bandwidth(SKEWED, rule, None), rel=1e-12)


@pytest.mark.parametrize("rule", RULES)
def test_weights_equal_repeated_values(rule):
    weights = np.arange(len(SKEWED)) % 3 + 1
    want = bandwidth(SKEWED.repeat(weights), rule)
    assert bandwidth(SKEWED, rule, weights=weights) == pytest.approx(want, rel=1e-6)


@pytest.mark.parametrize("rule", RULES)
def test_a_bandwidth_follows_the_units_and_ignores_the_origin(rule):
    assert bandwidth(SKEWED * 1e-6 + 5, rule) == pytest.approx(
        bandwidth(SKEWED, rule) * 1e-6, rel=1e-5
    )


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "x",
    [[1.0, 2.0], [0.0] * 90 + [1.0] * 10, [0.0] * 5000 + [1e-3], RANDOM.standard_cauchy(20_000)],
    ids=["two values", "no interquartile range", "all but constant", "heavy tails"],
)
def test_every_rule_copes_with_awkward_samples(rule, x):
    assert 0 < bandwidth(x, rule) < 2 * np.std(x, ddof=1)


def test_one_far_value_hardly_moves_sheather_jones():
    assert bandwidth(np.r_[SKEWED, 1e9], "SJ") == pytest.approx(bandwidth(SKEWED, "SJ"), rel=0.03)


def test_nrd0_of_a_large_sample_uses_its_exact_quartiles():
    x = RANDOM.lognormal(size=50_000)
    want = 0.9 * np.subtract(*np.percentile(x, [75, 25])) / 1.34 * len(x) ** -0.2
    assert bandwidth(x, "nrd0", adjust=2) == pytest.approx(2 * want, rel=1e-12)

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve

import bayesnb as nb
from tests.support import close, mixed

DATA = mixed(403)
POSTERIOR, ACTUAL = nb.naive_bayes("y ~ .", DATA).predict(DATA, "raw"), DATA["y"]


@pytest.mark.parametrize("posterior", [POSTERIOR, POSTERIOR["c"], POSTERIOR.round(1)])
@pytest.mark.parametrize(("bins", "strategy"), [(7, "quantile"), (np.linspace(0, 1, 8), "uniform")])
def test_rates_are_those_of_scikit_learn(posterior, bins, strategy):
    stated = pd.DataFrame(posterior)["c"]
    observed, predicted = calibration_curve(ACTUAL == "c", stated, n_bins=7, strategy=strategy)
    result = nb.reliability(posterior, ACTUAL, "c", bins)
    close(result.table[["predicted", "observed"]], np.c_[predicted, observed])
    close(result.calibration_error, abs(predicted - observed) @ result.table["n"] / len(DATA))


def test_intervals_are_wilsons():
    for row in nb.reliability(POSTERIOR, ACTUAL, "a", level=0.9).table.itertuples():
        want = binomtest(round(row.n * row.observed), row.n).proportion_ci(0.9, "wilson")
        close([row.lower, row.upper], want)
        assert row.lower <= row.observed <= row.upper


def test_without_a_class_confidence_is_set_against_accuracy():
    is_right = POSTERIOR.idxmax(axis=1) == ACTUAL
    want = nb.reliability(POSTERIOR.max(axis=1), is_right, True).table
    close(nb.reliability(POSTERIOR.iloc[:, ::-1], ACTUAL).table, want)


def test_weights_are_repeated_rows():
    rows = DATA.index.repeat(DATA["n"])
    want = nb.reliability(POSTERIOR.loc[rows], ACTUAL[rows], "b").table
    close(nb.reliability(POSTERIOR, ACTUAL, "b", weights=DATA["n"]).table, want)


def test_incomplete_rows_are_left_out_with_a_warning():
    with pytest.warns(nb.BayesnbWarning, match="3 of 403"):
        assert nb.reliability(POSTERIOR, ACTUAL.mask(DATA.index < 3)).table["n"].sum() == 400


def test_the_plot_shows_each_interval():
    result = nb.reliability(POSTERIOR, ACTUAL, "a")
    (bars,) = result.plot().axes[0].collections
    close(np.array(bars.get_segments())[:, :, 1], result.table[["lower", "upper"]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ((np.log(POSTERIOR), ACTUAL), "probabilities"),
        ((DATA["z"], ACTUAL, "a"), "probabilities"),
        ((POSTERIOR["a"], ACTUAL), "a column a class"),
        ((POSTERIOR, ACTUAL.str.upper()), "no class in common"),
        ((POSTERIOR, ACTUAL, "d"), "one of 'a', 'b', 'c'"),
        ((POSTERIOR, ACTUAL, "a", 0), "bins"),
        ((POSTERIOR, ACTUAL, "a", [0.2, 0.5]), "from 0 to 1"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        nb.reliability(*call)


@pytest.mark.parametrize("bins", [7, 100, 40_000])
def test_any_number_of_bins_across_blocks(bins):
    random = np.random.default_rng(0)
    stated = random.random(280_000)
    happened = random.random(len(stated)) < stated
    table, order = nb.reliability(stated, happened, True, bins).table, stated.argsort()
    assert (table["n"] == len(stated) // bins).all()
    close(table["predicted"], stated[order].reshape(bins, -1).mean(axis=1))
    close(table["observed"], happened[order].reshape(bins, -1).mean(axis=1))

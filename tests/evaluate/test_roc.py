import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from bayesnb.core.errors import BayesnbWarning, DataError
from bayesnb.evaluate.confusion import confusion_matrix
from bayesnb.evaluate.roc import classify, roc
from tests.support import close, mixed

POSTERIOR = pd.DataFrame(
    [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.1, 0.8, 0.1], [0.45, 0.1, 0.45]],
    index=[9, 7, 5, 3],
    columns=["z", "b", "a"],
)


@pytest.mark.parametrize("weights", [None, "n", "z"])
@pytest.mark.parametrize("decimals", [0, 9])
def test_curve_and_area_are_those_of_scikit_learn(decimals, weights):
    data = mixed(400).dropna()
    score, truth, weights = data["x"].round(decimals), data["y"] == "c", data.get(weights)
    result = roc(score, data["y"], "c", weights=weights)
    alarms, found, thresholds = metrics.roc_curve(
        truth, score, sample_weight=weights, drop_intermediate=False
    )
    close(result.curve["threshold"], thresholds)
    close(result.curve["sensitivity"], found)
    close(result.curve["specificity"], 1 - alarms)
    close(result.auc, metrics.roc_auc_score(truth, score, sample_weight=weights))


def test_gain_and_lift_describe_the_rows_at_or_above_each_threshold():
    data = mixed(200)
    truth = data["y"] == "b"
    for point in roc(data["n"], data["y"], "b").curve[1:].itertuples():
        called = data["n"] >= point.threshold
        close(point.targeted, called.mean())
        close(point.cumulative_gain, called[truth].mean())
        close(point.lift, truth[called].mean() / truth.mean())


def test_a_posterior_frame_gives_the_column_of_the_positive_class():
    assert roc(POSTERIOR, list("zbba"), "b").auc == 1
    assert roc(POSTERIOR, list("bzab"), "z").auc == pytest.approx(1 / 6)


def test_log_scores_of_minus_infinity_tie():
    assert roc([-np.inf, -np.inf, 0], [0, 1, 1], 1).auc == 0.75


def test_missing_pairs_are_left_out_with_a_warning():
    with pytest.warns(BayesnbWarning, match="2 of 4 rows"):
        assert roc([1, 2, np.nan, 3], ["n", "y", "n", None], "y").auc == 1


def test_result_is_immutable_and_pickles():
    result = roc([1, 2, 3], [0, 1, 0], 1)
    curve = result.curve
    before = curve.copy()
    curve.iloc[:] = 9
    with pytest.raises(AttributeError):
        result.auc = 1
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).curve, before)


def test_below_the_cutoff_the_likeliest_other_class_wins():
    classes = classify(POSTERIOR, "b", 0.2)
    assert classes.to_dict() == {9: "b", 7: "b", 5: "b", 3: "z"}
    assert list(classes.cat.categories) == ["z", "b", "a"]
    assert list(classify(POSTERIOR, "z", 0.9)) == ["b", "a", "b", "a"]


def test_classifying_at_a_threshold_gives_that_point_of_the_curve():
    actual = list("zbab")
    for point in roc(POSTERIOR, actual, "b").curve.itertuples():
        rates = confusion_matrix(classify(POSTERIOR, "b", point.threshold), actual).by_class
        close(rates.loc["b", ["sensitivity", "specificity"]], point[2:4])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: roc(POSTERIOR, pd.Series(list("zbab")), "b"), DataError, "index of actual"),
        (lambda: roc([1, 2], ["a", "b"], "c"), DataError, "one of 'a', 'b'"),
        (lambda: roc([1, 2], ["a", "a"], "a"), DataError, "another class"),
        (lambda: roc(["a", "b"], ["a", "b"], "a"), DataError, "must hold numbers"),
        (lambda: roc([0, 1], [0.2, 1.0], 1), DataError, "actual must hold classes"),
        (lambda: classify(POSTERIOR["b"], "b", 0.2), TypeError, "type='raw'"),
        (lambda: classify(np.log(POSTERIOR), "b", 0.2), DataError, "probabilities"),
        (lambda: classify(POSTERIOR, "b", 20), ValueError, "from 0 to 1"),
        (lambda: classify(POSTERIOR, "q", 0.2), DataError, "one of 'z', 'b', 'a'"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()

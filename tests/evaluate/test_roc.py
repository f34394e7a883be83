import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn import metrics

import bayesnb as nb
from bayesnb.core.errors import BayesnbWarning, DataError
from bayesnb.evaluate.confusion import confusion_matrix
from bayesnb.evaluate.decisions import classify
from bayesnb.evaluate.roc import roc
from tests.support import close, mixed, r_output, reference_data

PIMA, PROC = reference_data("pima").dropna(), r_output("roc")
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
    precision, _, _ = metrics.precision_recall_curve(truth, score, sample_weight=weights)
    close(result.curve["precision"][1:], precision[-2::-1])
    close(
        result.average_precision,
        metrics.average_precision_score(truth, score, sample_weight=weights),
    )


@pytest.mark.parametrize("name", PROC)
def test_intervals_and_best_cutoffs_are_those_of_proc(name):
    result, want = roc(PIMA[name], PIMA["type"], "Yes"), PROC[name]
    close(result.interval(), want["interval"])
    close(result.interval(0.8), want["interval_80"])
    points = result.curve.set_index("threshold")[["sensitivity", "specificity"]]
    close(points.loc[result.best_cutoff()], want["youden"])
    labelled = pd.DataFrame([[0, 1], [4, 0]], ["Yes", "No"], ["Yes", "No"])
    for costs in ([[0, 4], [1, 0]], labelled):
        close(points.loc[result.best_cutoff(costs)], want["miss_costs_4"])


def test_weights_in_an_interval_are_repeated_rows():
    rows = PIMA.loc[PIMA.index.repeat(PIMA["npreg"])]
    weighted = roc(PIMA["glu"], PIMA["type"], "Yes", weights=PIMA["npreg"])
    close(weighted.interval(), roc(rows["glu"], rows["type"], "Yes").interval())


def test_an_interval_stays_within_0_and_1():
    assert roc([1, 2, 4, 3, 5, 6], [0, 0, 0, 1, 1, 1], 1).interval()[1] == 1


def test_costs_for_one_class_against_the_rest():
    result = roc(POSTERIOR, list("zbab"), "b")
    sides = ["b", "other"]
    assert result.best_cutoff(pd.DataFrame([[0, 1], [9, 0]], sides, sides)) == 0.1
    assert result.best_cutoff(pd.DataFrame([[0, 9], [1, 0]], sides, sides)) == np.inf
    with pytest.raises(DataError, match="2 by 2"):
        result.best_cutoff(1 - np.eye(3))


def test_curves_on_one_axes_can_be_told_apart():
    _, axes = pyplot.subplots(2, 2)
    for name, label in (("glu", "_glucose"), ("bmi", "$a$")):
        roc(PIMA[name], PIMA["type"], "Yes").plot("all", ax=axes, label=label)
    roc(PIMA["bp"], PIMA["type"], "Yes").plot(ax=axes[0, 0], color="red")
    texts = axes[0, 0].get_legend().get_texts()
    names = ["_glucose (AUC 0.789)", "$a$ (AUC 0.678)", "AUC 0.632", "Chance"]
    assert [text.get_text() for text in texts] == names
    assert not any(text.get_parse_math() for text in texts)
    colours = [line.get_color() for line in axes[0, 0].lines]
    assert len(set(colours)) == 4
    assert colours[-1] == "red"
    first, second = axes[1, 1].containers
    assert first[0].get_facecolor() != second[0].get_facecolor()
    close(first[0].get_x() + first[0].get_width(), second[0].get_x())


def test_decile_lift_is_each_tenths_rate_over_the_mean():
    data = mixed(500)
    truth = (data.sort_values("z", ascending=False)["y"] == "c").to_numpy()
    (bars,) = roc(data["z"], data["y"], "c").plot("lift").axes[0].containers
    close([bar.get_height() for bar in bars], truth.reshape(10, -1).mean(axis=1) / truth.mean())


def test_scores_and_classes_the_other_way_round_are_noticed():
    with pytest.warns(BayesnbWarning, match="score comes first"):
        roc((PIMA["type"] == "Yes") * 1, PIMA["npreg"], 1)


def test_a_forgotten_part_of_a_prediction_is_named():
    whole = nb.r.predict(nb.lda("type ~ .", PIMA), PIMA)
    with pytest.raises(TypeError, match=r"\['class'\]"):
        confusion_matrix(whole, PIMA["type"])
    for judge in (roc, nb.reliability):
        with pytest.raises(TypeError, match=r"\['posterior'\]"):
            judge(whole, PIMA["type"], "Yes")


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
        (lambda: roc(POSTERIOR, pd.Series(list("zbab"), [3, 5, 7, 9]), "b"), DataError, "index"),
        (lambda: roc(PIMA["type"], PIMA["glu"]), TypeError, "score comes first"),
        (lambda: roc(PIMA["type"], PIMA["glu"], "Yes"), DataError, "score comes first"),
        (lambda: roc(list("zbab"), POSTERIOR, "b"), DataError, "score comes first"),
        (lambda: roc([1, 2, 3], [0, 0, 1], 1).interval(), DataError, "two or more positive"),
        (lambda: roc([1, 2, 3], [0, 0, 1], 1).interval(95), ValueError, "between 0 and 1"),
        (lambda: roc([1, 2], ["a", "b"], "c"), DataError, "one of 'a', 'b'"),
        (lambda: roc([1, 2], ["a", "a"], "a"), DataError, "another class"),
        (lambda: roc(["a", "b"], ["a", "b"], "a"), DataError, "must hold numbers"),
        (lambda: roc([0.5, 1], [0.2, 1.0], 1), DataError, "actual must hold classes"),
        (lambda: classify(POSTERIOR["b"], "b", 0.2), TypeError, "type='raw'"),
        (lambda: classify(np.log(POSTERIOR), "b", 0.2), DataError, "probabilities"),
        (lambda: classify(POSTERIOR, "b", 20), ValueError, "from 0 to 1"),
        (lambda: classify(POSTERIOR, "q", 0.2), DataError, "one of 'z', 'b', 'a'"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from bayesnb.core.errors import BayesnbWarning, DataError
from bayesnb.evaluate.confusion import confusion_matrix
from tests.support import close, r_output

CARET = r_output("confusion")
OVERALL = {
    "accuracy": "Accuracy",
    "accuracy_lower": "AccuracyLower",
    "accuracy_upper": "AccuracyUpper",
    "no_information_rate": "AccuracyNull",
    "accuracy_p_value": "AccuracyPValue",
    "kappa": "Kappa",
    "mcnemar_p_value": "McnemarPValue",
}


def same_or_both_undefined(got, want):
    np.testing.assert_allclose(got, np.array(want, dtype=float), rtol=1e-9, atol=1e-15)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", CARET)
def test_every_statistic_is_that_of_caret(name, weighted):
    want = CARET[name]
    counts = np.array(want["counts"])
    codes = np.indices(counts.shape).reshape(2, -1).repeat(1 if weighted else counts.ravel(), 1)
    pairs = [pd.Categorical.from_codes(side, list("abcdefg")[: len(counts)]) for side in codes]
    result = confusion_matrix(*pairs, weights=counts.ravel() if weighted else None)
    assert result.table.to_numpy().tolist() == want["counts"]
    assert result.positive == want["positive"]
    assert list(result.overall.index) == list(OVERALL)
    same_or_both_undefined(result.overall, [want["overall"][key] for key in OVERALL.values()])
    assert list(result.by_class) == [key.lower().replace(" ", "_") for key in want["by_class"]]
    same_or_both_undefined(result.by_class.T, list(want["by_class"].values()))


def test_fractional_weights_match_scikit_learn_and_have_no_tests():
    random = np.random.RandomState(0)
    (predicted, actual), weights = random.randint(4, size=(2, 500)), random.rand(500)
    result = confusion_matrix(predicted, actual, weights=weights)
    close(result.table.T, metrics.confusion_matrix(actual, predicted, sample_weight=weights))
    scores = metrics.precision_recall_fscore_support(
        actual, predicted, average=None, sample_weight=weights
    )
    close(result.by_class[["precision", "recall", "f1"]].T, scores[:3])
    kappa = metrics.cohen_kappa_score(actual, predicted, sample_weight=weights)
    close(result.overall["kappa"], kappa)
    assert list(result.overall.dropna().index) == ["accuracy", "no_information_rate", "kappa"]


@pytest.mark.parametrize(
    ("predicted", "actual", "classes"),
    [
        (pd.Categorical(list("aab"), ["b", "a"]), pd.Categorical(list("abb")), ["a", "b"]),
        (pd.Categorical(list("zza"), ["z", "a"]), list("zaa"), ["z", "a"]),
        (list("aaB"), list("aBB"), ["a", "B"]),
        (["4", "4", "10"], [4.0, 10.0, 10.0], [4, 10]),
        ([0, 0, 1], [False, True, True], [False, True]),
        (pd.array([0, 0, 1], "Int64"), pd.array([0, 1, 1], "Float64"), [0, 1]),
    ],
)
def test_classes_are_matched_by_label(predicted, actual, classes):
    table = confusion_matrix(predicted, actual).table
    assert list(table.index) == list(table.columns) == classes
    close(table, [[1, 1], [0, 1]])


def test_a_class_on_one_side_only_gets_a_row_and_a_column():
    close(confusion_matrix(list("abb"), list("bbc")).table, [[0, 1, 0], [0, 1, 1], [0, 0, 0]])


def test_missing_pairs_are_left_out_with_a_warning():
    with pytest.warns(BayesnbWarning, match="2 of 5 rows"):
        result = confusion_matrix(["a", None, "b", "b", "a"], ["a", "a", np.nan, "b", "b"])
    close(result.table, [[1, 1], [0, 1]])


def test_a_respelled_label_is_pointed_out():
    with pytest.warns(BayesnbWarning, match="predicted 'Yes' and actual 'yes '"):
        confusion_matrix(["Yes", "no"], ["yes ", "no"])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((pd.Series(["a", "b"]), pd.Series(["a", "b"], [1, 0])), {}, "index of actual"),
        ((pd.Series(["a", "b"]), ["a", "b"]), {"weights": pd.Series([1, 2], [1, 0])}, "of weights"),
        ((["a", "b"], ["a"]), {}, "1 values for 2 rows"),
        (([0, 1], ["no", "yes"]), {}, "no class in common"),
        (([0.0, 0.7], [0, 1]), {}, "classify"),
        (([], []), {}, "No row"),
        ((["a", "b"], ["a", "b"], "c"), {}, "one of 'a', 'b'"),
        ((["a", "b"], ["a", "b"]), {"weights": [1, -1]}, "Row 1"),
        ((["a", "b"], ["a", "b"]), {"weights": [0, 0]}, "zero"),
        ((range(20_000), range(20_000)), {}, "20,000 by 20,000"),
    ],
)
def test_bad_input_names_the_cause(arguments, options, message):
    with pytest.raises(DataError, match=message):
        confusion_matrix(*arguments, **options)


def test_result_is_immutable_and_pickles():
    result = confusion_matrix(list("aab"), list("abb"), positive="b")
    before = repr(result)
    for part in (result.table, result.overall, result.by_class):
        part.iloc[:] = 9
    with pytest.raises(AttributeError):
        result.positive = "a"
    assert repr(result) == repr(pickle.loads(pickle.dumps(result))) == before


def test_printing_stays_short_with_many_classes():
    assert len(repr(confusion_matrix(range(500), range(500))).splitlines()) < 50


def test_counting_does_not_import_statsmodels():
    script = (
        "import sys; from bayesnb.evaluate.confusion import confusion_matrix; "
        "confusion_matrix([0, 1], [0, 1]).by_class; assert 'statsmodels' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


CALLED, TRUE = pd.Series(list("aabbbaab"), name="p"), pd.Series(list("abbbcaca"), name="t")


@pytest.mark.parametrize(
    "table",
    [
        pd.crosstab(CALLED, TRUE),
        pd.crosstab(CALLED, TRUE, margins=True),
        pd.crosstab(TRUE, CALLED, rownames=["actual"], colnames=["predicted"]),
        pd.concat([CALLED, TRUE], axis=1).value_counts().sort_index(),
        confusion_matrix(CALLED, TRUE).table,
    ],
)
def test_a_table_gives_what_its_rows_would(table):
    got, want = confusion_matrix(table, "b"), confusion_matrix(CALLED, TRUE, "b")
    pd.testing.assert_frame_equal(got.table, want.table)
    assert repr(got) == repr(want)


def test_a_bare_matrix_has_numbered_classes():
    assert confusion_matrix([[5, 1], [2, 7]]).table.to_dict() == {0: {0: 5, 1: 2}, 1: {0: 1, 1: 7}}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ((CALLED,), "only a table"),
        (([[1, 2, 3], [4, 5, 6]],), "square"),
        (([[1, -2], [4, 5]],), "none negative"),
        ((pd.concat([CALLED, TRUE], axis=1),), "two columns of classes"),
        ((pd.crosstab(CALLED, TRUE), TRUE), "needs no actual"),
    ],
)
def test_what_is_not_a_table_is_refused(call, message):
    with pytest.raises((TypeError, DataError), match=message):
        confusion_matrix(*call)


def test_a_default_index_pairs_by_position():
    assert confusion_matrix(CALLED, CALLED.set_axis(range(20, 12, -1))).overall["accuracy"] == 1

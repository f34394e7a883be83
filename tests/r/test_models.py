"""R's model calls against what the same calls gave in e1071, klaR and MASS."""

import pickle

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb import r
from tests.support import close, mixed, r_output, reference_data

EXPECTED = r_output("model_calls")
IRIS = nb.datasets.iris()
CALLS = {
    "e1071_missing": lambda d: r.naiveBayes("Sex ~ .", d),
    "e1071_omit": lambda d: r.naiveBayes("Sex ~ .", d, na_action="na.omit"),
    "e1071_laplace": lambda d: r.naiveBayes("Exer ~ Smoke + Clap + Pulse", d, 2),
    "e1071_subset": lambda d: r.naiveBayes("Species ~ .", d, subset="Sepal.Width > 2.6"),
    "e1071_xy": lambda d: r.naiveBayes(d.iloc[:, :2], d["Species"]),
    "e1071_empty_cells": lambda d: r.naiveBayes("class ~ odor + habitat", d),
    "klar_missing_levels": lambda d: r.NaiveBayes("Class ~ .", d),
    "klar_omit": lambda d: r.NaiveBayes("type ~ .", d, na_action="na.omit"),
    "klar_prior_fl": lambda d: r.NaiveBayes("Eth ~ .", d, prior=[0.7, 0.3], fL=1),
    "klar_xy": lambda d: r.NaiveBayes(x=d.iloc[:, :2], grouping=d["Species"]),
    "klar_empty_cells": lambda d: r.NaiveBayes("class ~ odor + habitat", d),
    "klar_kernel": lambda d: r.NaiveBayes("Species ~ Sepal.Width", d, usekernel=True, adjust=2),
    "klar_named_kernel": lambda d: r.NaiveBayes(
        "Species ~ Sepal.Width", d, usekernel=True, kernel="biweight", bw=0.6
    ),
    "klar_unused_kernel": lambda d: r.NaiveBayes("Species ~ Sepal.Width", d, kernel="biweight"),
    "mass_lda": lambda d: nb.lda("Species ~ .", d),
    "mass_qda": lambda d: nb.qda("Species ~ .", d),
}
both_spellings = pytest.mark.parametrize("function", [r.naiveBayes, r.NaiveBayes])


def parts(fit, newdata):
    prediction = r.predict(fit, newdata)
    if isinstance(fit, r.E1071Fit):
        return {"class": prediction, "posterior": r.predict(fit, newdata, type="raw")}
    return prediction


@pytest.mark.filterwarnings("ignore:Rows with a missing response")
@pytest.mark.parametrize("name", EXPECTED)
def test_the_same_call_gives_the_same_answer(name):
    want = EXPECTED[name]
    data = reference_data(want["data"])
    fit = CALLS[name](data[data.index % 3 != 2])
    got = parts(fit, data.loc[want["rows"]])
    close(fit.apriori, want["apriori"])
    close(got["posterior"], want["posterior"], 0.002 if "usekernel" in fit.call else 1e-9)
    assert got["class"].tolist() == want["class"]
    assert got["class"].index.tolist() == want["rows"]
    assert ("x" in got) == (want["x"] is not None)
    if "x" in got:
        signs = np.sign(got["x"].iloc[0] * want["x"][0])
        close(got["x"] * signs, want["x"])


@both_spellings
def test_the_threshold_is_rs_unless_given(function):
    data = pd.DataFrame({"y": ["a"] * 5000 + ["b"] * 5000, "f": ["u"] * 5000 + ["v"] * 5000})
    fit = function("y ~ f", data)
    close(parts(fit, {"f": "u"})["posterior"]["b"], [0.001 / 1.001])
    options = {"type": "raw"} if function is r.naiveBayes else {}
    given = r.predict(fit, {"f": "u"}, threshold=0.008, **options)
    close((given if options else given["posterior"])["b"], [0.008 / 1.008])


def test_klar_skips_a_missing_number_where_r_stops():
    data = mixed(200)
    close(r.NaiveBayes("y ~ x", data).tables["x"], data.groupby("y")["x"].agg(["mean", "std"]))


@both_spellings
def test_na_fail(function):
    with pytest.raises(nb.DataError, match="is missing in row"):
        function("y ~ .", mixed(200), na_action="na.fail")


def test_fits_print_their_own_call_and_probabilities():
    e1071 = repr(r.naiveBayes("Survived ~ .", nb.datasets.titanic(), laplace=1))
    assert "naiveBayes('Survived ~ .', data, laplace=1)" in e1071
    assert "0.676965 0.323035" in e1071
    data = mixed(200)
    klar = r.NaiveBayes(data[["z", "f"]], data["y"], usekernel=True, fL=2, kernel="cosine")
    assert "NaiveBayes(x, y, usekernel=True, kernel='cosine', fL=2)" in repr(klar)


@both_spellings
def test_pickle_save_and_update_keep_the_spelling(function, tmp_path):
    fit = function("Species ~ .", IRIS)
    fit.save(tmp_path / "fit.json")
    updated = function("Species ~ .", IRIS[::2]).update(IRIS[1::2])
    for other in (pickle.loads(pickle.dumps(fit)), nb.load(tmp_path / "fit.json"), updated):
        assert (type(other), other.call) == (type(fit), fit.call)
        close(other.apriori, fit.apriori)
        close(parts(other, IRIS)["posterior"], parts(fit, IRIS)["posterior"])


def test_a_prediction_is_immutable_and_pickles():
    prediction = r.predict(nb.lda("Species ~ .", IRIS), IRIS)
    taken = prediction["posterior"]
    taken.iloc[0, 0] = -1
    close(pickle.loads(pickle.dumps(prediction))["posterior"].iloc[0, 0], 1)
    with pytest.raises(TypeError):
        prediction["class"] = None


def test_klar_breaks_ties_by_the_first_level_and_warns_once():
    fit = r.NaiveBayes("y ~ f", {"y": list("bbaa"), "f": list("uvuv")})
    with pytest.warns(nb.BayesnbWarning, match="'w' in 'f'") as caught:
        assert r.predict(fit, {"f": ["u", "w"]})["class"].tolist() == ["a", "a"]
    assert [warning.filename for warning in caught] == [__file__]


def test_no_rows_of_new_data():
    prediction = r.predict(nb.lda("Species ~ .", IRIS), IRIS[:0])
    assert [part.shape for part in prediction.values()] == [(0,), (0, 3), (0, 2)]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda fit: r.predict(fit), TypeError, "does not hold its training data"),
        (lambda fit: r.predict(fit, IRIS, type="raw"), TypeError, r"\['posterior'\]"),
        (lambda fit: r.predict(fit, IRIS, eps=0.1), ValueError, "eps must be 0"),
        (lambda fit: r.predict(fit, IRIS, threshold=2), ValueError, "probability"),
        (lambda fit: r.predict(IRIS, fit), TypeError, "got a DataFrame"),
        (lambda _: r.NaiveBayes(IRIS), TypeError, r"NaiveBayes\(x, grouping\)"),
        (lambda _: r.naiveBayes("Species ~ .", IRIS, x=IRIS), TypeError, r"naiveBayes\(x, y\)"),
        (lambda _: r.naiveBayes("Species ~ .", IRIS, fL=1), TypeError, "fL"),
        (lambda _: r.NaiveBayes("Species ~ .", IRIS, fL=-1), ValueError, "fL must be"),
        (lambda _: r.NaiveBayes("Species ~ .", IRIS, usekernel="no"), TypeError, "True or False"),
    ],
)
def test_bad_calls(call, error, message):
    with pytest.raises(error, match=message):
        call(r.NaiveBayes("Species ~ .", IRIS))

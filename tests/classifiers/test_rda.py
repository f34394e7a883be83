"""rda beyond klaR's numbers, which tests/r/test_discriminant.py has."""

import pickle

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.data.columns import read_factor
from bayesnb.data.containers import as_table
from bayesnb.data.sources import Rows
from bayesnb.fitting.dealing import FOLDS, dealt
from bayesnb.fitting.regularization import GAMMAS, LAMBDAS
from tests.classifiers.test_discriminant import wide
from tests.support import close, reference_data

IRIS = nb.datasets.iris()


@pytest.mark.parametrize(("lambda_", "method"), [(0, nb.qda), (1, nb.lda)])
def test_the_corners_are_qda_and_lda(lambda_, method):
    fit = nb.rda("Species ~ .", IRIS, gamma=0, lambda_=lambda_)
    close(fit.predict(IRIS, "raw"), method("Species ~ .", IRIS).predict(IRIS, "raw"))


def brier(formula, data, **options):
    """By refitting, on the folds that rda deals."""
    y = data[formula.split()[0]].astype("category")
    folds = dealt(Rows(as_table(data), read_factor(y, "y"), None)).argmax(axis=0)
    prior, total = y.value_counts(), 0
    for fold in range(FOLDS):
        fit = nb.rda(formula, data[folds != fold], prior, **options)
        gaps = fit.predict(data[folds == fold], "raw").to_numpy() - pd.get_dummies(y)[folds == fold]
        total += (gaps**2).sum().sum()
    return total


@pytest.mark.parametrize(
    ("formula", "data", "given"),
    [
        ("Class ~ .", reference_data("vehicle")[:300], {"lambda_": 0.1}),
        ("Class ~ .", reference_data("vehicle")[:300], {"gamma": 0}),
        ("y ~ .", wide(60, 70).drop(columns="f").assign(x0=lambda d: 9 * d["x0"]), {"gamma": 0.9}),
    ],
)
def test_what_is_left_out_is_the_best_of_the_grid(formula, data, given):
    name, grid = ("lambda_", LAMBDAS) if "gamma" in given else ("gamma", GAMMAS)
    best = min(grid, key=lambda value: brier(formula, data, **given, **{name: value}))
    assert nb.rda(formula, data, **given).regularization.to_dict() == given | {name: best}


@pytest.mark.parametrize("seed", range(3))
def test_whole_weights_give_the_choice_of_repeated_rows(seed):
    data = reference_data("vehicle")[:120]
    weights = np.random.default_rng(seed).integers(0, 6, len(data))
    weighted = nb.rda("Class ~ .", data, weights=weights)
    repeated = nb.rda("Class ~ .", data.loc[data.index.repeat(weights)])
    assert weighted.regularization.equals(repeated.regularization)
    close(weighted.predict(data, "raw"), repeated.predict(data, "raw"), 1e-6)


def test_the_choice_is_shown_and_kept(tmp_path):
    fit = nb.rda("Species ~ .", IRIS[::5], lambda_=0.25)
    gamma = fit.regularization["gamma"]
    fit.save(tmp_path / "fit.json")
    for same in (nb.load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit))):
        assert repr(same) == repr(fit)
    for shown in (repr(fit), fit._repr_html_(), fit.summary().as_text()):
        assert shown.count("10-fold cross-validation") == 1
    both = nb.rda("Species ~ .", pd.concat([IRIS[::5], IRIS[1::5]]), gamma=gamma, lambda_=0.25)
    close(fit.update(IRIS[1::5]).predict(IRIS, "raw"), both.predict(IRIS, "raw"))


@pytest.mark.parametrize("given", [{}, {"gamma": 0.1, "lambda_": 0.5}])
def test_cross_validation_chooses_within_each_fold(given):
    data = IRIS[::3]
    folds = np.arange(len(data)) % 3
    got = nb.cross_validate("Species ~ .", data, folds, method="rda", **given).posterior
    for fold in range(3):
        fit = nb.rda("Species ~ .", data[folds != fold], **given)
        close(got[folds == fold], fit.predict(data[folds == fold], "raw"))


def test_chunks_give_the_same_choice():
    data = reference_data("crabs")
    whole, chunked = (nb.rda("sex ~ sp * FL + RW", x) for x in (data, [data[:70], data[70:]]))
    close(chunked.predict(data, "raw"), whole.predict(data, "raw"))


def test_a_class_of_one_row_takes_the_pooled_covariance():
    with pytest.warns(nb.BayesnbWarning, match="one row of class 'setosa'"):
        fit = nb.rda("Species ~ .", IRIS[49:])
    assert (fit.predict(IRIS[:50]) == "setosa").all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: nb.rda("Species ~ .", IRIS, gamma=1.5), ValueError, "gamma must be from 0 to 1"),
        (lambda: nb.rda("Species ~ .", IRIS, **{"lambda": 1}), TypeError, "Write lambda_"),
        (lambda: nb.rda("Species ~ .", IRIS[::50]), nb.DataError, "more than one"),
        (lambda: nb.rda("y ~ .", wide(), gamma=0), nb.DataError, "gamma above 0"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()

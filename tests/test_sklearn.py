import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)
from sklearn.utils.multiclass import check_classification_targets

import bayesnb as nb
from bayesnb.sklearn import BayesClassifier
from tests.data.test_other_frames import polars
from tests.support import close, mixed

DATA = mixed(300)
# NumPy puts the capital first, and R last.
X, Y = DATA.drop(columns="y"), DATA["y"].replace("c", "C")


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@parametrize_with_checks([BayesClassifier(), BayesClassifier("~ .", kernel=True)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    check_dataframe_column_names_consistency("BayesClassifier", BayesClassifier())


@pytest.mark.filterwarnings("ignore:.*complete rows:bayesnb.BayesnbWarning")
@pytest.mark.parametrize("holder", [pd.DataFrame, polars])
@pytest.mark.parametrize("formula", [None, "~ x + log(z) + f"])
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("naive_bayes", {"laplace": 2, "kernel": True}),
        ("naive_bayes", {"calibrate": True}),
        ("auto_bayes", {"pairs": False}),
        ("tan", {"root": "f"}),
        ("lda", {}),
        ("qda", {"prior": "uniform"}),
        ("rda", {"gamma": 0.1, "lambda_": 0.5}),
    ],
)
def test_it_answers_as_the_fit_does_in_numpys_order(method, options, formula, holder):
    model = BayesClassifier(formula, method, **options).fit(holder(X), Y, DATA["n"] + 1)
    fit = getattr(nb, method)(
        f"y {formula or '~ .'}", X.assign(y=Y.astype("category")), weights=DATA["n"] + 1, **options
    )
    assert model.classes_.tolist() == ["C", "a", "b"] != nb.naive_bayes(X, Y).levels
    close(model.predict_proba(holder(X)), fit.predict(X, "raw")[model.classes_])
    close(model.predict_log_proba(holder(X)), fit.predict(X, "log")[model.classes_])
    assert model.predict(holder(X)).tolist() == fit.predict(X).tolist()


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize("formula", [None, "~ . - n"])
def test_partial_fits_add_up_even_one_class_at_a_time(formula):
    model = BayesClassifier(formula)
    for _, rows in X.groupby(Y):
        model.partial_fit(rows, Y[rows.index], classes=["b", "a", "C"])
    close(model.predict_proba(X), BayesClassifier(formula).fit(X, Y).predict_proba(X))
    with pytest.raises(ValueError, match="'d', not among classes"):
        model.partial_fit(X[:1], ["d"])


def test_a_predictor_may_be_called_y_and_an_array_has_numbered_names():
    want = BayesClassifier().fit(X[["z"]], Y).predict_proba(X[["z"]])
    for formula, x in (("~ y", X.rename(columns={"z": "y"})), ("~ x1", X.to_numpy())):
        close(BayesClassifier(formula).fit(x, Y).predict_proba(x), want)


def test_sparse_counts_give_scikit_learns_multinomial():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.3, (len(Y), 20)))
    ours = BayesClassifier(family="multinomial", laplace=1).fit(counts, Y)
    close(ours.predict_proba(counts), MultinomialNB().fit(counts, Y).predict_proba(counts))


def test_it_can_be_searched_and_boosted():
    grid = {"formula": ["~ f", "~ ."]}
    search = GridSearchCV(BayesClassifier(), grid, scoring="roc_auc_ovr", cv=3).fit(X, Y)
    assert search.best_params_ == {"formula": "~ ."}
    assert search.best_score_ > 0.8
    numbers = X[["z", "n"]]
    assert (
        AdaBoostClassifier(BayesClassifier(), n_estimators=3).fit(numbers, Y).score(numbers, Y)
        > 0.5
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "y ~ x"}, "one-sided"),
        ({"method": "svm"}, "method is one of"),
        ({"method": "lda", "laplace": 1}, "laplace"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        BayesClassifier(**options).fit(X, Y)


@pytest.mark.parametrize("n_classes", [3, 30, 31, 50])
def test_it_warns_of_mostly_distinct_labels_just_as_scikit_learn_does(n_classes):
    x, y = np.arange(60.0)[:, None], np.arange(60) % n_classes

    def heard(call):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            call()
        return [str(own.message) for own in caught if own.category is UserWarning]

    want = heard(lambda: check_classification_targets(y))
    assert heard(lambda: BayesClassifier().fit(x, y)) == want

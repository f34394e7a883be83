import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, model_selection
from sklearn.naive_bayes import GaussianNB

import bayesnb as nb
from bayesnb.evaluate import held_out
from tests.catalogue import allow_warnings, each_spec, varied
from tests.support import close

pytestmark = allow_warnings
IRIS = nb.datasets.iris()
# Leave-one-out sums kernels exactly, where a fit looks them up in a table.
KERNEL_BOUND = 0.002


def has_kernel(spec):
    return "kde" in getattr(spec.fit(varied()), "families", {}).values()


def refitted(fit, data, folds, classes=None):
    parts = [fit(data[folds != k]).predict(data[folds == k], "raw") for k in np.unique(folds)]
    return (
        pd.concat(parts)
        .reindex(index=data.index, columns=classes or sorted(set(data["y"])))
        .fillna(0)
    )


def validated(spec, data, folds, **more):
    return nb.cross_validate(spec.formula, data, folds, method=spec.method, **spec.options, **more)


@each_spec()
@pytest.mark.parametrize("folds", [4, 40, "loo"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_it_equals_refitting(spec, folds, weights):
    data = varied(70).assign(w=np.arange(70) % 3 + 1).sample(frac=1, random_state=0)
    result = validated(spec, data, folds, seed=1, weights=weights)
    want = refitted(lambda rows: spec.fit(rows, weights=weights), data, result.folds)
    close(result.posterior, want, KERNEL_BOUND if folds == "loo" and has_kernel(spec) else 1e-9)
    assert result.predicted.index.equals(data.index)
    assert result.predicted.tolist() == want.idxmax(axis=1).tolist()


@pytest.mark.parametrize("folds", [5, "loo"])
@pytest.mark.parametrize("options", [{}, {"laplace": 1, "prior": "smoothed"}, {"kernel": True}])
def test_an_outlier_a_rare_level_and_a_rare_class_do_not_leak(folds, options):
    data = varied(60)[["y", "x", "z", "f"]]
    data.loc[3, "z"], data.loc[4, "f"], data.loc[5, "y"] = 1e9, "once", "lone"
    result = nb.cross_validate("y ~ .", data, folds, seed=0, **options)
    want = refitted(lambda rows: nb.naive_bayes("y ~ .", rows, **options), data, result.folds)
    close(result.posterior, want, KERNEL_BOUND if folds == "loo" and "kernel" in options else 1e-7)


@pytest.mark.parametrize("folds", [10, "loo"])
@pytest.mark.parametrize("formula", ["y ~ x + size", "size ~ x + y", "y ~ x + factor(size)"])
def test_a_column_of_numbers_and_text_is_a_factor_in_every_fold(formula, folds):
    data = varied(100).assign(size=pd.Series([1, 2, 3] * 33 + ["other"], dtype=object))
    spelt = data.assign(size=data["size"].map(str))
    got, want = (nb.cross_validate(formula, x, folds, seed=1, laplace=1) for x in (data, spelt))
    close(got.posterior, want.posterior)


def test_leave_one_out_refits_no_ordinary_row(monkeypatch):
    monkeypatch.setattr(held_out, "summarize_rows", pytest.fail)
    assert len(nb.cross_validate("y ~ .", varied(5000), "loo").predicted) == 5000


def test_folds_are_stratified_and_follow_the_seed():
    first, again, other = (nb.cross_validate("Species ~ .", IRIS, seed=s).folds for s in (1, 1, 2))
    assert (pd.crosstab(first, IRIS["Species"]) == 5).all(axis=None)
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_scores_are_scikit_learns(classes):
    data = varied().query(f"y in {list(classes)}")
    result = nb.cross_validate("y ~ .", data, data["g"])
    for fold, rows in data.groupby("g"):
        posterior, predicted = result.posterior.loc[rows.index], result.predicted[rows.index]
        squares = ((posterior - pd.get_dummies(rows["y"])) ** 2).sum(axis=1).mean()
        want = [
            metrics.accuracy_score(rows["y"], predicted),
            metrics.cohen_kappa_score(rows["y"], predicted),
            metrics.log_loss(rows["y"], posterior),
            squares / 2 if len(classes) == 2 else squares,
            np.mean([metrics.roc_auc_score(rows["y"] == k, posterior[k]) for k in classes]),
        ]
        close(result.score("f1")[fold], metrics.f1_score(rows["y"], predicted, average="macro"))
        balanced = metrics.balanced_accuracy_score(rows["y"], predicted)
        close(result.score("balanced_accuracy")[fold], balanced)
        close(result.scores.loc[fold], want)
    close(result.confusion.table, metrics.confusion_matrix(data["y"], result.predicted).T)


def test_a_contingency_table_is_split_case_by_case():
    titanic = nb.datasets.titanic()
    people = titanic.index.repeat(titanic).to_frame(index=False)
    by_table, by_person = (nb.cross_validate("Survived ~ .", x, "loo") for x in (titanic, people))
    close(by_table.overall, by_person.overall)


@pytest.mark.parametrize("folds", [1, 151, "ten", [0] * 150, [0, 1], 5.0, model_selection.KFold])
def test_bad_folds_are_refused(folds):
    with pytest.raises((TypeError, ValueError), match="folds"):
        nb.cross_validate("Species ~ .", IRIS, folds)


def test_each_repeat_is_a_cross_validation_of_its_own():
    result = nb.cross_validate("Species ~ .", IRIS, 4, 1, repeats=3)
    each = [nb.cross_validate("Species ~ .", IRIS, folds) for _, folds in result.folds.items()]
    assert result.folds[0].equals(nb.cross_validate("Species ~ .", IRIS, 4, 1).folds)
    assert not result.folds[0].equals(result.folds[1])
    assert result.scores.index.names == ["repeat", "fold"]
    close(result.scores, pd.concat(x.scores for x in each))
    close(result.overall, sum(x.overall for x in each) / 3)
    close(result.posterior, sum(x.posterior for x in each) / 3)
    close(result.confusion.table, sum(x.confusion.table for x in each) / 3)
    close(nb.cross_validate("Species ~ .", IRIS, result.folds).scores, result.scores)
    assert f"{result.scores['kappa'].std():.4f}" in repr(result)


@pytest.mark.parametrize("as_pairs", [False, True])
def test_a_splitter_gives_scikit_learns_scores(as_pairs):
    x, y = IRIS.iloc[::-1, :4], IRIS["Species"][::-1]
    splitter = model_selection.RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=0)
    names = ["accuracy", "neg_log_loss", "roc_auc_ovr"]
    theirs = model_selection.cross_validate(
        GaussianNB(var_smoothing=0), x, y, cv=splitter, scoring=names
    )
    folds = splitter.split(x, y) if as_pairs else splitter
    ours = nb.cross_validate(x, y, folds, family=nb.families.gaussian(ddof=0)).scores
    close(ours[["accuracy", "log_loss", "auc"]].T, [abs(theirs[f"test_{x}"]) for x in names])


def test_pairs_count_the_rows_before_any_subset():
    pairs = list(model_selection.KFold(3).split(IRIS))
    result = nb.cross_validate("Species ~ .", IRIS, pairs, subset="Sepal.Width > 3")
    assert result.folds.tolist() == (result.folds.index // 50).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": model_selection.TimeSeriesSplit()}, "does not use each row once"),
        ({"folds": model_selection.ShuffleSplit(random_state=0)}, "tests a row again"),
        ({"folds": list(model_selection.KFold(3).split(IRIS))[1:]}, "50 rows untested"),
        ({"folds": model_selection.GroupKFold()}, r"split\(data, y, groups\)"),
        ({"folds": [([0, 1], [150])]}, "from 0 to 149"),
        ({"folds": "loo", "repeats": 2}, "must be a number"),
        ({"repeats": 0}, "1 or more"),
    ],
)
def test_other_schemes_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        nb.cross_validate("Species ~ .", IRIS, **options)


def test_rs_generator_draws_carets_folds():
    folds = nb.r.set_seed(7).trainFolds(IRIS["Species"], 5, 3)
    close(nb.cross_validate("Species ~ .", IRIS, 5, nb.r.set_seed(7), repeats=3).folds, folds)


@pytest.mark.parametrize("folds", [3, "loo"])
@pytest.mark.parametrize("dtype", [str, "category"])
@pytest.mark.parametrize("prior", [{"a": 1, "b": 2, "c": 3, "lone": 4}, [1, 2, 3, 4]])
@pytest.mark.parametrize("options", [{}, {"kernel": True}, {"method": "lda"}])
def test_a_prior_may_include_a_class_of_one_row(folds, dtype, prior, options):
    data = varied(40)[["y", "z"]]
    data["y"] = data["y"].mask(data.index == 5, "lone").astype(dtype)
    result = nb.cross_validate("y ~ z", data, folds, 0, prior=prior, **options)
    held, options = result.folds == result.folds[5], dict(options)
    fit = getattr(nb, options.pop("method", "naive_bayes"))
    without = fit("y ~ z", data[~held], {"a": 1, "b": 2, "c": 3}, **options)
    want = without.predict(data[held], "raw")[list("abc")]
    close(
        result.posterior.loc[held, list("abc")], want, KERNEL_BOUND if "kernel" in options else 1e-9
    )


def test_a_prior_that_names_no_class_is_still_refused():
    with pytest.raises(nb.DataError, match="names 'setsa'"):
        nb.cross_validate("Species ~ .", IRIS, prior={"setsa": 1, "versicolor": 1, "virginica": 1})


def test_only_our_own_functions_are_methods():
    def lda(formula, data):
        return nb.qda(formula, data)

    for method in (lda, nb.r.NaiveBayes):
        with pytest.raises(ValueError, match="method is one of"):
            nb.cross_validate("Species ~ .", IRIS, method=method)


@pytest.mark.parametrize("folds", [3, "loo"])
@pytest.mark.parametrize("formula", ["y ~ z*g", "y ~ z:n + g*b"])
def test_a_linear_models_products_equal_refitting(formula, folds):
    data = varied(60)
    result = nb.cross_validate(formula, data, folds, 0, method="lda")
    close(result.posterior, refitted(lambda rows: nb.lda(formula, rows), data, result.folds))

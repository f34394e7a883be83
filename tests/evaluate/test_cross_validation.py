import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import bayesnb as nb
from bayesnb.evaluate import held_out
from tests.catalogue import allow_warnings, each_spec, varied
from tests.support import close

pytestmark = allow_warnings
IRIS = nb.datasets.iris()


def refitted(fit, data, folds):
    parts = [fit(data[folds != k]).predict(data[folds == k], "raw") for k in np.unique(folds)]
    return pd.concat(parts).reindex(index=data.index, columns=sorted(set(data["y"]))).fillna(0)


def validated(spec, data, folds, **more):
    return nb.cross_validate(spec.formula, data, folds, method=spec.method, **spec.options, **more)


@each_spec()
@pytest.mark.parametrize("folds", [4, 40, "loo"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_it_equals_refitting(spec, folds, weights):
    data = varied(70).assign(w=np.arange(70) % 3 + 1).sample(frac=1, random_state=0)
    result = validated(spec, data, folds, seed=1, weights=weights)
    want = refitted(lambda rows: spec.fit(rows, weights=weights), data, result.folds)
    close(result.posterior, want)
    assert result.predicted.index.equals(data.index)
    assert result.predicted.tolist() == want.idxmax(axis=1).tolist()


@pytest.mark.parametrize("folds", [5, "loo"])
@pytest.mark.parametrize("options", [{}, {"laplace": 1, "prior": "smoothed"}, {"kernel": True}])
def test_an_outlier_a_rare_level_and_a_rare_class_do_not_leak(folds, options):
    data = varied(60)[["y", "x", "z", "f"]]
    data.loc[3, "z"], data.loc[4, "f"], data.loc[5, "y"] = 1e9, "once", "lone"
    result = nb.cross_validate("y ~ .", data, folds, seed=0, **options)
    want = refitted(lambda rows: nb.naive_bayes("y ~ .", rows, **options), data, result.folds)
    close(result.posterior, want, 1e-7)


def test_leave_one_out_refits_no_ordinary_row(monkeypatch):
    monkeypatch.setattr(held_out, "digest_rows", pytest.fail)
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
        ]
        close(result.scores.loc[fold], want)
    close(result.confusion.table, metrics.confusion_matrix(data["y"], result.predicted).T)


def test_a_contingency_table_is_split_case_by_case():
    titanic = nb.datasets.titanic()
    people = titanic.index.repeat(titanic).to_frame(index=False)
    by_table, by_person = (nb.cross_validate("Survived ~ .", x, "loo") for x in (titanic, people))
    close(by_table.overall, by_person.overall)


@pytest.mark.parametrize("folds", [1, 151, "ten", [0] * 150, [0, 1]])
def test_bad_folds_are_refused(folds):
    with pytest.raises(ValueError, match="folds"):
        nb.cross_validate("Species ~ .", IRIS, folds)


@pytest.mark.parametrize(("metric", "ascending"), [("kappa", False), ("brier", True)])
def test_tune_ranks_settings_on_the_same_folds_and_refits_the_best(metric, ascending):
    data, grid = varied(), {"kernel": [False, True], "laplace": [0, 50]}
    result = nb.tune("y ~ .", data, grid, 5, seed=3, metric=metric, prior="uniform")
    table = result.table
    assert len(table) == 4
    assert table[metric].tolist() == table[metric].sort_values(ascending=ascending).tolist()
    for row in table.to_dict("records"):
        options = {name: row[name] for name in grid}
        alone = nb.cross_validate("y ~ .", data, 5, 3, prior="uniform", **options)
        assert row[metric] == alone.overall[metric]
    best = nb.naive_bayes("y ~ .", data, "uniform", **result.best_options)
    close(result.best.predict(data, "raw"), best.predict(data, "raw"))


def test_tune_shares_its_folds_without_a_seed():
    table = nb.tune("y ~ .", varied(), [{"laplace": 1}] * 3).table
    assert table["log_loss"].nunique() == 1

import pytest
from sklearn import metrics, model_selection

import bayesnb as nb
from tests.catalogue import allow_warnings, varied
from tests.support import close

pytestmark = allow_warnings
IRIS = nb.datasets.iris()


@pytest.mark.parametrize(
    ("metric", "ascending"), [("kappa", False), ("brier", True), ("auc", False)]
)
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


def test_a_function_ranks_like_the_metric_that_it_computes():
    def recall(actual, posteriors, sample_weight):
        predicted = posteriors.idxmax(axis=1)
        return metrics.balanced_accuracy_score(actual, predicted, sample_weight=sample_weight)

    data, grid = varied(), {"formula": ["y ~ f", "y ~ x + z"]}
    ours, theirs = (
        nb.tune("y ~ .", data, grid, 4, 0, repeats=2, metric=x, weights=data.index % 3 + 1)
        for x in ("balanced_accuracy", recall)
    )
    close(ours.table.iloc[:, 1:], theirs.table.iloc[:, 1:])
    assert list(theirs.table)[-2:] == ["score", "score_se"]
    assert list(theirs.best.tables) == ["x", "z"]


def test_every_setting_gets_the_folds_of_a_generator():
    grid = {"method": ["lda", "lda"]}
    pairs = model_selection.KFold(3, shuffle=True).split(IRIS)
    for call in ((pairs,), (5, nb.r.set_seed(1))):
        assert nb.tune("Species ~ .", IRIS, grid, *call).table["log_loss"].nunique() == 1


def test_a_setting_that_fails_is_reported_and_the_rest_go_on():
    grid = [{"family": "poisson"}, {"method": "lda", "laplace": 1}, {"kernel": True}]
    grid.append({"formula": "I(Petal.Width > 1) ~ Sepal.Width"})
    with pytest.warns(nb.BayesnbWarning, match="failed.*needs counts.*no argument.*response"):
        result = nb.tune("Species ~ .", IRIS, grid, seed=1)
    assert result.best_options == {"kernel": True}
    assert result.table["accuracy"].isna().tolist() == [False, True, True, True]
    assert "needs counts" in result.table["error"][2]
    assert "needs counts" in repr(result)
    assert "NaN" not in repr(result) + result._repr_html_()
    assert len(result.plot().axes[0].get_yticklabels()) == 1


def test_if_every_setting_fails_the_first_cause_is_raised():
    with pytest.raises(TypeError, match="Write laplace"):
        nb.tune("Species ~ .", IRIS, {"fL": [0, 1]})


def test_the_table_shows_defaults():
    grid = [{"kernel": True, "adjust": 2}, {"method": nb.lda, "prior": "uniform"}, {}]
    result = nb.tune("Species ~ .", IRIS, grid, "loo", metric="log_loss")
    assert set(result.table.iloc[:, :4].itertuples(index=False, name=None)) == {
        (True, 2, "naive_bayes", None),
        ("n/a", "n/a", nb.lda, "uniform"),
        (False, 1, "naive_bayes", None),
    }
    assert "<function" not in repr(result)


def test_with_carets_folds_the_table_averages_them_as_caret_does():
    credit = nb.datasets.german_credit()
    folds = nb.r.set_seed(1).trainFolds(credit["credit_risk"], 7, 2)
    want = nb.cross_validate("credit_risk ~ .", credit, folds).scores.mean()
    for options in ({"folds": folds}, {"folds": 7, "repeats": 2, "seed": nb.r.set_seed(1)}):
        close(nb.tune("credit_risk ~ .", credit, [{}], **options).table.loc[1, want.index], want)


def test_scikit_learns_loss_is_minimised_whatever_the_order_of_the_classes():
    data = varied().replace({"y": {"c": "C"}})
    table = nb.tune("y ~ .", data, {"laplace": [500, 0]}, 3, 0, metric=metrics.log_loss).table
    close(table["score"], table["log_loss"])
    assert table["laplace"].tolist() == [0, 500]
    with pytest.raises(TypeError, match="idxmax"):
        nb.tune("y ~ .", data, [{}], metric=metrics.accuracy_score)

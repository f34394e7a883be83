"""lda and qda beyond MASS's numbers, which test_against_r.py has."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.support import close, mixed

IRIS = nb.datasets.iris()
each_method = pytest.mark.parametrize("method", [nb.lda, nb.qda])


@each_method
def test_a_missing_cell_in_new_data_is_marginalised_out(method):
    blanked = IRIS.assign(**{"Petal.Width": np.nan})
    without = method("Species ~ . - Petal.Width", IRIS)
    close(method("Species ~ .", IRIS).predict(blanked, "raw"), without.predict(IRIS, "raw"))


@each_method
def test_incomplete_training_rows_are_dropped_and_counted(method):
    penguins = nb.datasets.penguins()
    with pytest.warns(nb.BayesnbWarning, match="dropped: 11"):
        fit = method("species ~ bill_len + sex", penguins)
    close(fit.means, method("species ~ bill_len + sex", penguins.dropna()).means)
    assert fit.means.columns.tolist() == ["bill_len", "sexmale"]


def test_collinear_predictors_are_named():
    data = IRIS.assign(total=IRIS["Sepal.Length"] + IRIS["Petal.Width"])
    named = r"collinear .*'Sepal.Length', 'Petal.Width', 'total'\."
    with pytest.raises(nb.DataError, match=f"{named}.*rda"):
        nb.qda("Species ~ .", data)
    with pytest.warns(nb.BayesnbWarning, match=named):
        fit = nb.lda("Species ~ .", data)
    close(fit.predict(data, "raw"), nb.lda("Species ~ .", IRIS).predict(IRIS, "raw"))


def test_collinear_factors_are_named_and_not_their_levels():
    penguins = nb.datasets.penguins().dropna()
    data = penguins.assign(far=penguins["island"] == "Dream")
    with pytest.warns(nb.BayesnbWarning, match=r"classes: 'island', 'far'\."):
        nb.lda("sex ~ bill_len + island + far", data)
    with pytest.warns(nb.BayesnbWarning, match=r"classes: 'bill_len:island', 'bill_len:far'\."):
        nb.lda("sex ~ bill_len + bill_len:island + bill_len:far", data)


@each_method
def test_a_constant_carries_no_evidence_and_a_separator_is_refused(method):
    data = IRIS.assign(one=0.1, code=IRIS["Species"].cat.codes)
    with pytest.warns(nb.BayesnbWarning, match="no evidence: 'one'"):
        fit = method("Species ~ . - code", data)
    close(fit.predict(data.assign(one=7), "raw"), method("Species ~ .", IRIS).predict(IRIS, "raw"))
    with pytest.raises(nb.DataError, match=r"constant within .*'code'.*rda"):
        method("Species ~ . - one", data)


def wide(rows=30, columns=50):
    random = np.random.default_rng(0)
    y = np.arange(rows) % 3
    frame = pd.DataFrame(random.normal(y[:, None] / 2, size=(rows, columns))).add_prefix("x")
    return frame.assign(y=y, f=np.array(list("pqrs"))[np.arange(rows) * 4 // rows])


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize("rows", [30, 80])
@pytest.mark.parametrize("method", [nb.lda, partial(nb.rda, gamma=0.2, lambda_=0.3)])
def test_wide_chunks_weights_and_a_saved_file_give_the_same_fit(method, rows, tmp_path):
    data, new = wide(rows), wide(12).assign(x3=[np.nan, 1.5] * 6, x4=0.5)
    whole = method("y ~ .", pd.concat([data, data[:5]]))
    want = whole.predict(new, "log")
    whole.save(tmp_path / "fit.json")
    for fit in (
        method("y ~ .", [data[:9], data[9:20], data[20:]]).update(data[:5]),
        method("y ~ .", data, weights=1 + (data.index < 5)),
        nb.load(tmp_path / "fit.json"),
    ):
        close(fit.predict(new, "log"), want, 1e-8)


def test_wide_data_never_needs_a_square_of_its_columns():
    data = wide(columns=12_000)
    with pytest.warns(nb.BayesnbWarning, match="too few rows.*rda"):
        fit = nb.lda("y ~ .", data)
    assert fit.scaling.shape == (12_003, 2)
    assert len(fit.tidy()) == 3 + 3 * 2 * 12_003


def test_the_first_discriminants_alone_give_the_posteriors_of_their_scores():
    fit = nb.lda("Species ~ .", IRIS)
    scores = fit.scores(IRIS)[["LD1"]]
    close(fit.predict(IRIS, "raw", dimen=1), nb.lda(scores, IRIS["Species"]).predict(scores, "raw"))


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize(
    ("method", "formula"),
    [
        (nb.lda, "y ~ x + z + f"),
        (nb.qda, "y ~ x + z"),
        (nb.naive_bayes, "y ~ joint(x, z) + f"),
    ],
)
def test_leave_one_out_is_the_fit_to_the_other_rows(method, formula):
    data = mixed(60).assign(w=np.arange(60) % 3 + 1.0)
    got = nb.cross_validate(formula, data, "loo", method=method, weights="w").posterior
    for row in [*data.dropna().index[:4], data["x"].isna().idxmax()]:
        fit = method(formula, data.drop(row), weights="w")
        close(got.loc[[row]], fit.predict(data.loc[[row]], "raw"))


def test_a_class_too_small_for_qda_is_named_and_lda_copes():
    with pytest.raises(nb.DataError, match="too few rows in class 'virginica'"):
        nb.qda("Species ~ .", IRIS[:104])
    assert nb.lda("Species ~ .", IRIS[:104]).counts.tolist() == [50, 50, 4]


def test_discriminant_scores_have_unit_variance_within_classes():
    scores = nb.lda("Species ~ .", IRIS).scores(IRIS)
    within = scores - scores.groupby(IRIS["Species"], observed=True).transform("mean")
    close(within.T @ within / (150 - 3), np.eye(2))

"""lda and qda beyond MASS's numbers, which test_against_r.py has."""

import numpy as np
import pytest

import bayesnb as nb
from tests.support import close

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


@each_method
def test_collinear_columns_are_named(method):
    data = IRIS.assign(total=IRIS["Sepal.Length"] + IRIS["Petal.Width"])
    with pytest.raises(nb.DataError, match=r"collinear .*'Sepal.Length', 'Petal.Width', 'total'"):
        method("Species ~ .", data)


def test_a_class_too_small_for_qda_is_named_and_lda_copes():
    with pytest.raises(nb.DataError, match="too few rows in class 'virginica'"):
        nb.qda("Species ~ .", IRIS[:104])
    assert nb.lda("Species ~ .", IRIS[:104]).counts.tolist() == [50, 50, 4]


def test_discriminant_scores_have_unit_variance_within_classes():
    scores = nb.lda("Species ~ .", IRIS).scores(IRIS)
    within = scores - scores.groupby(IRIS["Species"], observed=True).transform("mean")
    close(within.T @ within / (150 - 3), np.eye(2))

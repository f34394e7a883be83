"""Series, flat lists and sparse arrays, as data and as new data; and subsets by label."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import bayesnb as nb
from bayesnb.data import matrices
from tests.support import close

IRIS = nb.datasets.iris()
X, Y, WIDTH = IRIS.iloc[:, :4], IRIS["Species"], IRIS["Petal.Width"]
BY_WIDTH = nb.naive_bayes("Species ~ Petal.Width", IRIS).predict(IRIS, "raw")
BY_ALL = nb.naive_bayes("Species ~ .", IRIS).predict(IRIS, "raw")
INDEXES = {
    "default": IRIS.index,
    "text": pd.Index([f"p{i}" for i in range(150)]),
    "two levels": pd.MultiIndex.from_product([range(15), range(10)], names=["site", "visit"]),
    "dates": pd.date_range("2020", periods=150),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
@pytest.mark.parametrize("name", ["Petal.Width", None])
def test_a_series_is_one_column(index, name):
    x, y = WIDTH.set_axis(index).rename(name), Y.set_axis(index)
    fits = [
        nb.naive_bayes(x, y),
        nb.naive_bayes(x.to_numpy(), y),
        nb.naive_bayes(x[:75], y[:75]).update(x[75:], y[75:]),
        nb.naive_bayes("Species ~ Petal.Width", IRIS),
    ]
    for posterior in (fit.predict(x, "raw") for fit in fits):
        close(posterior, BY_WIDTH)
        assert posterior.index.equals(index)
    assert nb.cross_validate(x, y, seed=1).overall["accuracy"] > 0.9


def test_a_series_of_another_name_is_another_column():
    with pytest.raises(nb.DataError, match="no column 'Petal.Width'"):
        nb.naive_bayes(WIDTH, Y).predict(IRIS["Sepal.Width"])
    with pytest.raises(nb.DataError, match="no column 1"):
        nb.naive_bayes(X.to_numpy(), Y).predict(pd.Series(WIDTH.to_numpy()))


@pytest.mark.parametrize("row", [0, 77])
def test_a_series_indexed_by_predictors_is_one_row(row):
    numbered = IRIS.set_axis(range(5), axis=1)
    for fit, data, want in [
        (nb.naive_bayes("Species ~ .", IRIS), IRIS, BY_ALL),
        (nb.naive_bayes(WIDTH, Y), IRIS, BY_WIDTH),
        (nb.naive_bayes("`4` ~ .", numbered), numbered, BY_ALL),
    ]:
        pd.testing.assert_frame_equal(fit.predict(data.iloc[row], "raw"), want.iloc[[row]])


@pytest.mark.parametrize("flat", [list, tuple, np.array])
def test_flat_values_are_a_row_or_the_only_column(flat):
    close(nb.naive_bayes(X, Y).predict(flat(X.iloc[77]), "raw"), BY_ALL.iloc[[77]])
    close(nb.naive_bayes(flat(WIDTH), Y).predict(flat(WIDTH), "raw"), BY_WIDTH)
    with pytest.raises(nb.DataError, match="3 columns.*fitted to 4"):
        nb.naive_bayes(X, Y).predict(flat([1, 2, 3]))


@pytest.mark.parametrize("form", ["dok", "lil", "coo", "csc", "bsr"])
def test_every_sparse_format(form):
    matrix = sparse.csr_array(X.to_numpy())
    fit = nb.naive_bayes(matrix.asformat(form), Y)
    close(fit.predict(matrix.asformat(form), "raw"), BY_ALL)
    # One-dimensional, in a SciPy that has such arrays.
    close(fit.predict(sparse.coo_array(X.to_numpy()[77]), "raw"), BY_ALL.iloc[[77]])


def test_zeros_of_a_sparse_matrix_stay_zeros(monkeypatch):
    dense = (X.mean() < X).to_numpy(float)
    fit = nb.naive_bayes(sparse.csr_array(dense), Y, family="bernoulli")
    close(fit.augment(sparse.csr_array(dense)).iloc[:, :4], dense)

    monkeypatch.setattr(matrices, "_FROM_SPMATRIX_FILLS_WITH_NAN", True)
    lost = pd.DataFrame(np.where(dense, 1, np.nan)).astype(pd.SparseDtype(float))
    with pytest.raises(nb.DataError, match=r"from_spmatrix.*\.fillna\(0\)"):
        nb.naive_bayes(lost, Y, family="bernoulli")
    mended = nb.naive_bayes(lost.fillna(0), Y, family="bernoulli")
    close(mended.predict(dense, "raw"), fit.predict(dense, "raw"))


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_subset_takes_row_labels_and_repeats_those_given_twice(index):
    data, rows = IRIS.set_axis(index), np.random.default_rng(0).integers(150, size=90)
    want = nb.naive_bayes("Species ~ .", data.iloc[rows]).predict(IRIS, "raw")
    close(nb.naive_bayes("Species ~ .", data, subset=index[rows]).predict(IRIS, "raw"), want)
    fit = nb.naive_bayes(X.to_numpy(), data["Species"], subset=index[rows])
    close(fit.predict(X.to_numpy(), "raw"), want)


def test_subset_refuses_labels_that_are_absent_or_shared():
    with pytest.raises(nb.DataError, match="lacks: 150"):
        nb.naive_bayes("Species ~ .", IRIS, subset=pd.Index([3, 150]))
    with pytest.raises(nb.DataError, match="names 3, which labels several rows"):
        nb.naive_bayes("Species ~ .", pd.concat([IRIS, IRIS]), subset=pd.Index([3]))

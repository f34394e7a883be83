import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import naive_bayes as sklearn

import bayesnb as nb
from tests.catalogue import allow_warnings
from tests.support import close

PEERS = {"multinomial": sklearn.MultinomialNB, "bernoulli": sklearn.BernoulliNB}


def documents(rows, words, cells, seed=0):
    random = np.random.default_rng(seed)
    places = random.integers(rows, size=cells), random.integers(words, size=cells)
    counts = sparse.coo_matrix((random.integers(1, 4, cells), places), (rows, words))
    return counts, random.integers(3, size=rows)


def as_pandas(matrix):
    return pd.DataFrame(matrix.toarray()).astype(pd.SparseDtype("int64", 0))


def with_repeated_cells(matrix):
    order = np.argsort(matrix.row, kind="stable")
    starts = np.searchsorted(matrix.row[order], np.arange(matrix.shape[0] + 1))
    return sparse.csr_matrix((matrix.data[order], matrix.col[order], starts), matrix.shape)


FORMS = [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, as_pandas, with_repeated_cells]


@pytest.mark.parametrize("form", [*FORMS, sparse.coo_matrix.toarray])
@pytest.mark.parametrize("family", PEERS)
def test_every_form_gives_scikit_learns_posteriors(family, form):
    counts, y = documents(200, 150, 3000)
    weights = 1 + np.arange(200) % 4
    fit = nb.naive_bayes(form(counts), y, family=family, laplace=0.5, weights=weights)
    theirs = PEERS[family](alpha=0.5).fit(counts.toarray(), y, weights)
    close(fit.predict(form(counts), "raw"), theirs.predict_proba(counts.toarray()))


@allow_warnings
@pytest.mark.parametrize("family", [*PEERS, "poisson"])
def test_missing_cells_and_subsets_are_as_in_a_dense_matrix(family):
    counts, y = documents(200, 150, 3000)
    counts = counts.tocsr().astype(float)
    counts.data[::17] = np.nan
    options = {"family": family, "subset": np.arange(200) % 5 > 0}
    dense = nb.naive_bayes(counts.toarray(), y, **options).predict(counts.toarray(), "log")
    close(nb.naive_bayes(counts, y, **options).predict(counts, "log"), dense)


@pytest.mark.parametrize("family", PEERS)
def test_memory_follows_the_stored_cells(family):
    counts, y = documents(200_000, 50_000, 500_000)
    tracemalloc.start()
    try:
        nb.naive_bayes(counts, y, family=family, laplace=1).predict(counts)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6


def test_a_bad_cell_is_named_by_row_and_column():
    counts = sparse.csr_matrix([[1, 0, 2], [0, 0, 0], [0, -3, 1]])
    with pytest.raises(nb.DataError, match="Predictor 1 is -3 in row 2"):
        nb.naive_bayes(counts, list("abb"), family="multinomial")


def test_bernoulli_gives_both_presence_and_absence_the_rule_for_empty_cells():
    fit = nb.naive_bayes({"word": [1, 1, 0, 0]}, list("aabb"), family="bernoulli")
    close(fit.predict({"word": [1, 0]}, "raw"), np.array([[1, 0.001], [0.001, 1]]) / 1.001)


@pytest.mark.parametrize("family", ["multinomial", "bernoulli", "poisson"])
def test_blocks_that_split_and_span_classes(family, monkeypatch):
    monkeypatch.setattr("bayesnb.data.numbers._SPARSE_BLOCK_CELLS", 40)
    random = np.random.default_rng(0)
    x = np.where(random.random((300, 6)) < 0.02, np.nan, random.poisson(0.6, (300, 6)))
    y = pd.Categorical(random.choice([0, 2, 3, 4], 300, p=[0.8, 0.03, 0.03, 0.14]), range(5))
    options = {"family": family, "laplace": 1, "weights": random.uniform(1, 2, 300)}
    got, want = (nb.naive_bayes(own, y, **options) for own in (sparse.csr_array(x), x))
    close(got.tidy()["estimate"], want.tidy()["estimate"])
    x[217, 4] = -1
    with pytest.raises(nb.DataError, match="Predictor 4 is -1 in row 217"):
        nb.naive_bayes(sparse.csr_array(x), y, **options)

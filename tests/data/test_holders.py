"""The holder changes nothing: every form of one table gives one model, or one complaint."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesnb as nb
from tests.catalogue import pieces
from tests.support import close

pa = pytest.importorskip("pyarrow")
pl = pytest.importorskip("polars")
dd = pytest.importorskip("dask.dataframe")
dask = pytest.importorskip("dask")

WORDS = np.array(["yes", "No", "maybe", "_other", "Ápple", "b 2"], object)
COLUMNS = {
    "number": lambda r, n: r.normal(size=n),
    "count": lambda r, n: r.poisson(3, n),
    "flag": lambda r, n: r.rand(n) < 0.4,
    "text": lambda r, n: r.choice(WORDS, n),
    "marked": lambda r, n: r.choice(np.array(["u", "v", "?"], object), n),
    "sample_id": lambda r, n: 2**53 + r.permutation(n),
    "note": lambda r, n: np.array([f"seen {i}" for i in r.randint(4 * n, size=n)], object),
    "zip": lambda r, n: np.array([f"0{i}" for i in r.randint(2100, 2112, n)], object),
    "level": lambda r, n: np.array(["ND", *map(str, r.rand(n - 1).round(3))], object),
}


@st.composite
def tables(draw):
    """Columns as lists, with None for missing."""
    random, n = np.random.RandomState(draw(st.integers(0, 999))), draw(st.integers(40, 90))
    columns = {"x": random.normal(size=n).tolist(), "y": random.choice(WORDS[:3], n).tolist()}
    for name in draw(st.lists(st.sampled_from(list(COLUMNS)), max_size=4, unique=True)):
        gaps = random.rand(n) < draw(st.sampled_from([0, 0.15]))
        cells = COLUMNS[name](random, n).tolist()
        columns[name] = [None if gap else cell for cell, gap in zip(cells, gaps, strict=True)]
    return columns


def arrow_frame(table):
    return table.to_pandas(types_mapper=pd.ArrowDtype)


def nullable(columns):
    return pd.DataFrame({name: pd.array(cells) for name, cells in columns.items()})


def nan_for_null(columns):
    numbers = {name: columns[name] for name in ("x", "number") if name in columns}
    return pa.table(columns | {name: np.array(cells, float) for name, cells in numbers.items()})


def encoded(columns):
    """The labels as they came, with the null among them, and another dictionary in each half."""

    def halves(cells):
        parts = (pa.array(part, pa.string()) for part in (cells[:20], cells[20:]))
        return pa.chunked_array([part.dictionary_encode("encode") for part in parts])

    return pa.table(columns | {x: halves(columns[x]) for x in ("y", "text") if x in columns})


HOLDERS = {
    "objects": lambda c: pd.DataFrame(c, dtype=object),
    "arrow": pa.table,
    "arrow dtypes": lambda c: arrow_frame(pa.table(c)),
    "NaN in arrow dtypes": lambda c: arrow_frame(nan_for_null(c)),
    "dictionaries": encoded,
    "dictionary dtypes": lambda c: arrow_frame(encoded(c)),
    "polars": pl.DataFrame,
    "polars categorical": lambda c: pl.DataFrame(c).cast({"y": pl.Categorical}),
    "dict of polars": lambda c: pl.DataFrame(c).to_dict(),
}
IN_PIECES = {
    "chunks": lambda c: iter(pieces(nullable(c), 7)),
    "reader": lambda c: encoded(c).to_reader(13),
    "polars slices": lambda c: pl.DataFrame(c).iter_slices(11),
    "dask": lambda c: dd.from_pandas(nullable(c), 3),
}


def outcome(data, na_action):
    with warnings.catch_warnings(record=True) as caught, dask.config.set(scheduler="sync"):
        warnings.simplefilter("always", nb.BayesnbWarning)
        try:
            fit = nb.naive_bayes("y ~ .", data, prior=[5, 3, 2], na_action=na_action)
        except nb.DataError as error:
            return None, str(error)
    return fit, [str(w.message) for w in caught if w.category is nb.BayesnbWarning]


@pytest.mark.parametrize("holder", HOLDERS | IN_PIECES)
@settings(max_examples=15, deadline=None, derandomize=True)
@given(tables(), st.sampled_from(["pass", "omit"]))
@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
def test_one_table_gives_one_model(holder, columns, na_action):
    hold = (HOLDERS | IN_PIECES)[holder]
    (want, said), (got, says) = (outcome(h(columns), na_action) for h in (nullable, hold))
    assert says == said
    if "level" not in columns:
        assert (got.levels, got.nobs) == (["maybe", "No", "yes"], want.nobs)
        assert list(got.tables) == list(want.tables)
        for name, table in want.tables.items():
            assert list(got.tables[name].columns) == list(table.columns)
            close(got.tables[name], table)
        new = hold(columns) if holder in HOLDERS else nullable(columns)
        close(got.predict(new, "raw"), want.predict(nullable(columns), "raw"))


@pytest.mark.parametrize("cut", [lambda d: d, lambda d: iter(pieces(d, 4000)), "dask"])
def test_a_factor_of_many_levels_is_not_taken_for_an_identifier_on_its_first_rows(cut):
    rows = np.arange(18_000)
    data = pd.DataFrame({"y": rows % 2, "shop": [f"s{i}" for i in rows % 6000], "row": rows})
    with pytest.warns(nb.BayesnbWarning, match="left out: 'row'"):
        fit = nb.naive_bayes("y ~ .", dd.from_pandas(data, 9) if cut == "dask" else cut(data))
    assert (fit.tables["shop"].shape, fit.nobs) == ((2, 6000), 18_000)


@pytest.mark.parametrize("method", ["augment", "explain", "scores"])
def test_each_result_by_row_is_lazy_on_dask(method):
    iris = nb.datasets.iris()
    compute = getattr(nb.lda("Species ~ .", iris), method)
    got, want = compute(dd.from_pandas(iris, 3)).compute(), compute(iris)
    pd.testing.assert_frame_equal(got, want, check_categorical=False, check_index_type=False)

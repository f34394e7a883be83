"""Polars frames and Arrow tables."""

import pandas as pd
import pytest

import bayesnb as nb
from tests.catalogue import SPECS, each_spec, pieces, varied
from tests.support import close

pl = pytest.importorskip("polars")
pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

DATA, NEW = varied(300), varied(50, seed=5)


def polars(frame):
    return pl.from_arrow(pa.Table.from_pandas(frame, preserve_index=False))


each_holder = pytest.mark.parametrize("convert", [polars, pa.table], ids=["polars", "arrow"])


@each_spec()
@each_holder
def test_as_data_chunks_and_new_data(spec, convert):
    want = spec.raw(DATA, NEW)
    close(spec.raw(convert(DATA), convert(NEW)), want)
    close(spec.raw([convert(piece) for piece in pieces(DATA, 110)], NEW), want)


@each_holder
def test_x_and_y(convert):
    x, y = convert(DATA.drop(columns="y")), convert(DATA)["y"]
    want = nb.naive_bayes("y ~ .", DATA, weights=DATA["z"]).predict(DATA, type="raw")
    close(nb.naive_bayes(x, y, weights=x["z"]).predict(x, type="raw"), want)


@each_holder
def test_integers_and_booleans_with_nulls(convert):
    data = DATA.astype({"m": "Int64", "b": "boolean"})
    data.loc[::9, "b"] = None
    fit = nb.naive_bayes("y ~ m + b", convert(data).select(["y", "m", "b"]))
    assert dict(fit.families) == {"m": "gaussian", "b": "categorical"}
    close(fit.tables["b"], pd.crosstab(data["y"], data["b"], normalize="index"))


@pytest.mark.parametrize("view", [lambda x: x, lambda x: x.to_arrow(), lambda x: x.iter_slices(7)])
def test_the_order_of_an_enum_survives(view):
    orders = {"y": ["c", "a", "b"], "f": ["s", "unused", "p", "r", "q"]}
    data = polars(DATA).cast({name: pl.Enum(order) for name, order in orders.items()})
    if isinstance(table := view(data), pa.Table) and not table["y"].type.ordered:
        pytest.skip("this Polars does not tell Arrow that an Enum is ordered")
    fit = nb.naive_bayes("y ~ f", view(data), prior=[0.5, 0.3, 0.2])
    assert fit.levels == orders["y"]
    assert list(fit.tables["f"].columns) == orders["f"]
    assert fit.apriori["c"] == pytest.approx(0.5)
    assert nb.naive_bayes(data["f"].to_frame(), data["y"]).levels == orders["y"]


def test_a_polars_categorical_is_sorted_whatever_the_order_of_its_rows():
    data = polars(DATA.sort_values("y", ascending=False)).cast({"y": pl.Categorical})
    assert nb.naive_bayes("y ~ x", data).levels == ["a", "b", "c"]
    assert nb.naive_bayes(data.select("x"), data["y"]).levels == ["a", "b", "c"]


def test_parquet_batches_and_a_stream(tmp_path):
    DATA.to_parquet(tmp_path / "data.parquet")
    with parquet.ParquetFile(tmp_path / "data.parquet") as file:
        got = SPECS["binned"].raw(lambda: file.iter_batches(70), NEW)
    close(got, SPECS["binned"].raw(DATA, NEW))
    close(SPECS["kde"].raw(pa.table(DATA).to_reader(70), NEW), SPECS["kde"].raw(DATA, NEW))
    with pytest.raises(nb.DataError, match="earlier pass"):
        SPECS["binned"].fit(pa.table(DATA).to_reader(70))


def test_a_lazy_frame_says_to_collect():
    with pytest.raises(TypeError, match="collect"):
        nb.naive_bayes("y ~ .", polars(DATA).lazy())


@each_holder
def test_a_lone_column_is_x_or_y(convert):
    held, want = convert(DATA), nb.naive_bayes("y ~ z", DATA).predict(DATA, "raw")
    for y in (held["y"], held.select(["y"])):
        close(nb.naive_bayes(held["z"], y).predict(held["z"], "raw"), want)


def test_an_unused_polars_column_may_hold_anything():
    odd = {"tags": [["a"]] * 300, "nested": [{"a": 1}] * 300, "things": [object()] * 300}
    data = polars(DATA).with_columns(pl.Series(name, cells) for name, cells in odd.items())
    if hasattr(pl, "Int128"):
        data = data.with_columns(pl.col("n").cast(pl.Int128))
    fit = nb.naive_bayes("y ~ z + n", data)
    close(fit.predict(data, "raw"), nb.naive_bayes("y ~ z + n", DATA).predict(DATA, "raw"))
    assert fit.augment(data).loc[0, "tags"] == ["a"]
    with pytest.raises(nb.DataError, match="'tags' holds"):
        nb.naive_bayes("y ~ tags", data)


def test_arrow_keeps_the_index_and_the_order_of_levels_that_pandas_wrote():
    data = DATA.astype({"y": pd.CategoricalDtype(["c", "a", "b"])}).set_axis(DATA.index * 2 + 1)
    for frame in (data, data.iloc[[5, 3, *range(6, 99)]]):
        fit = nb.naive_bayes("y ~ .", pa.table(frame))
        assert (fit.levels, list(fit.tables)) == (["c", "a", "b"], list(DATA.columns[1:]))
        assert fit.predict(pa.table(frame)).index.equals(frame.index)


@each_holder
def test_large_integers_stay_apart_beside_a_null(convert):
    codes = pd.array([2**53, 2**53 + 1, None] * 100, "Int64")
    fit = nb.naive_bayes("y ~ c", convert(DATA.assign(c=codes)), family={"c": "categorical"})
    assert list(fit.tables["c"].columns) == [2**53, 2**53 + 1]


def test_a_stream_is_read_once():
    def stream(frame):
        return pa.table(frame).to_reader(70)

    x, y, grid = DATA[["x", "z"]], DATA["y"], {"kernel": [False, True]}
    fit = nb.lda(stream(x), y, na_action="omit")
    close(fit.predict(stream(x), "raw"), nb.lda(x, y, na_action="omit").predict(x, "raw"))
    assert len(nb.r.predict(fit, stream(x))["x"]) == len(x)
    tuned = [nb.tune("y ~ x", data, grid, folds=2, seed=1) for data in (stream(DATA), DATA)]
    assert repr(tuned[0]) == repr(tuned[1])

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
each_holder = pytest.mark.parametrize(
    "convert", [pl.from_pandas, pa.table], ids=["polars", "arrow"]
)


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
    data = pl.from_pandas(DATA).cast({name: pl.Enum(order) for name, order in orders.items()})
    fit = nb.naive_bayes("y ~ f", view(data), prior=[0.5, 0.3, 0.2])
    assert fit.levels == orders["y"]
    assert list(fit.tables["f"].columns) == orders["f"]
    assert fit.apriori["c"] == pytest.approx(0.5)
    assert nb.naive_bayes(data["f"].to_frame(), data["y"]).levels == orders["y"]


def test_a_polars_categorical_is_sorted_whatever_the_order_of_its_rows():
    data = pl.from_pandas(DATA.sort_values("y", ascending=False)).cast({"y": pl.Categorical})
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
        nb.naive_bayes("y ~ .", pl.from_pandas(DATA).lazy())

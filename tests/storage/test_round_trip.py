"""What is loaded is what was saved."""

import datetime
import enum
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy import sparse

import bayesnb as nb
from bayesnb import r
from tests.catalogue import SPECS, allow_warnings, each_spec, pieces, varied
from tests.support import close

DATA, NEW = varied(600), varied(80, seed=5)
LABELS = {
    "text": ["no", "Yes"],
    "odd text": ['é"\\\n', "体重\U0001f600"],
    "integers": [-1, 2**62 + 1],
    "whole floats": [0.0, 1.0],
    "booleans": [False, True],
    "bytes": [b"a", b"\xff"],
    "mixed": [1, "a"],
    "floats": pd.Categorical([0.1, np.inf]),
    "ordered": pd.Categorical(["lo", "hi"], ["lo", "unused", "hi"], ordered=True),
    "tuples": pd.Categorical(pd.Index([(1, "a"), (2, "b")], tupleize_cols=False)),
    "decimals": pd.Categorical([Decimal("1.10"), Decimal("2.5")]),
    "dates": pd.Categorical([datetime.date(2020, 2, 29), datetime.date(1, 1, 1)]),
    "times": pd.Categorical([datetime.time(9), datetime.time(17, 30, 0, 5)]),
    "timestamps": pd.Categorical(pd.to_datetime(["2020-01-01", "2021-01-01"]).as_unit("ms")),
    "zoned": pd.Categorical(pd.to_datetime(["2020-01-01", "2020-07-01"]).tz_localize("CET")),
    "utc": pd.Categorical(pd.to_datetime(["2020-01-01", "2020-07-01"], utc=True)),
    "durations": pd.Categorical(pd.to_timedelta([-1, 10**15 + 1])),
    "periods": pd.Categorical(pd.period_range("2020Q1", periods=2, freq="Q")),
    "intervals": pd.cut([0.5, 1.5], [-np.inf, 1, 2]),
}


@pytest.fixture
def reloaded(tmp_path):
    def reload(fit):
        fit.save(tmp_path / "fit.json")
        return nb.load(tmp_path / "fit.json")

    return reload


def assert_same(got, want, new):
    assert (type(got), repr(got), got.nobs) == (type(want), repr(want), want.nobs)
    assert_series_equal(got.apriori, want.apriori, check_exact=True)
    assert_series_equal(got.predict(new), want.predict(new))
    for options in {"type": "raw"}, {"type": "log", "threshold": 0.01}:
        assert_frame_equal(*(x.predict(new, **options) for x in (got, want)), check_exact=True)


@each_spec()
@pytest.mark.parametrize("chunked", [False, True])
def test_every_family_bit_for_bit(spec, chunked, reloaded):
    weighted = DATA.assign(w=1 + DATA["z"] / 7)
    fit = spec.fit(pieces(weighted, 170) if chunked else weighted, weights="w")
    assert_same(reloaded(fit), fit, NEW)


@allow_warnings
@pytest.mark.parametrize("family", ["gaussian", "kde", "poisson", "bernoulli", "multinomial"])
def test_many_classes_and_columns_bit_for_bit(family, reloaded):
    random = np.random.default_rng(0)
    x, y = random.poisson(2, (400, 140)), random.integers(12, size=400)
    x = x[:, :9] if family == "kde" else x
    fit = nb.naive_bayes(x, y, family=family, weights=1 + random.random(400))
    assert_same(reloaded(fit), fit, x[:30])


def test_a_condensed_kernel_density_bit_for_bit(reloaded):
    fit = SPECS["kde"].fit(pieces(varied(30_000), 7000))
    assert_same(reloaded(fit), fit, NEW)


@allow_warnings
@pytest.mark.parametrize("kernel", [False, True])
def test_repairs_for_awkward_data(kernel, reloaded):
    data = DATA.assign(flat=1.0, blank=np.nan, z=DATA["z"].mask(DATA["y"] == "a"))
    data["y"] = pd.Categorical(["lone", *data["y"][1:]], ["a", "b", "c", "lone", "unused"])
    fit = nb.naive_bayes("y ~ .", data, kernel=kernel)
    assert_same(reloaded(fit), fit, data[:40])


def test_a_sparse_model(reloaded):
    counts = sparse.random(60, 300, 0.1, random_state=0)
    fit = nb.naive_bayes(counts, np.arange(60) % 3, family="multinomial", laplace=1)
    assert_same(reloaded(fit), fit, counts)


def test_discriminants(reloaded):
    fit = SPECS["lda"].fit(DATA, prior=[1, 2, 3])
    assert_frame_equal(reloaded(fit).scores(NEW), fit.scores(NEW), check_exact=True)


def test_fits_in_r_spelling_keep_their_manners(reloaded):
    e1071 = r.naiveBayes("y ~ x + f", DATA, laplace=1)
    klar = r.NaiveBayes("y ~ x + f", DATA, usekernel=True)
    assert_same(reloaded(e1071), e1071, NEW)
    assert reloaded(e1071).apriori.sum() == len(DATA)
    close(*(r.predict(fit, NEW)["posterior"] for fit in (reloaded(klar), klar)), 0)


@pytest.mark.parametrize("name", LABELS)
def test_labels_keep_their_type(name, reloaded):
    labels = pd.Series(LABELS[name])
    data = pd.DataFrame({"y": labels.array.take([0, 0, 0, 1, 1]), "x": [1.0, 2, 4, 6, 9]})
    data["f"] = labels.astype("category").array.take([0, 0, 1, 1, 1])
    fit = nb.naive_bayes("y ~ .", data)
    loaded = reloaded(fit)
    assert list(map(type, loaded.levels)) == list(map(type, fit.levels))
    assert list(map(repr, loaded.levels)) == list(map(repr, fit.levels))
    assert_frame_equal(loaded.tables["f"], fit.tables["f"])
    assert_same(loaded, fit, data)


def test_column_names_keep_their_type(reloaded):
    x = DATA[["x", "z", "f", "g"]].set_axis([0, ("a", 1), "1/0", 2.5], axis=1)
    fit = nb.naive_bayes(x, DATA["y"])
    assert list(reloaded(fit).tables) == [0, ("a", 1), "1/0", 2.5]
    assert_same(reloaded(fit), fit, x)


def test_a_label_that_json_cannot_hold_points_to_pickle(tmp_path):
    colour = enum.Enum("colour", "red blue")
    fit = nb.naive_bayes([1.0, 2, 4, 7], [colour.red] * 2 + [colour.blue] * 2)
    with pytest.raises(nb.DataError, match="colour.*pickle"):
        fit.save(tmp_path / "fit.json")
    assert not list(tmp_path.iterdir())


@each_spec()
def test_update_after_load(spec, reloaded):
    first = spec.fit(DATA[:300].assign(w=2), weights="w", subset="n < 7")
    more = DATA[300:].assign(w=3)
    assert_same(reloaded(first).update(more), first.update(more), NEW)


def test_saving_again_gives_the_same_bytes(tmp_path):
    SPECS["learned_terms"].fit(DATA).save(tmp_path / "first.json")
    nb.load(str(tmp_path / "first.json")).save(str(tmp_path / "second.json"))
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()


@each_spec()
def test_many_classes_come_back_bit_for_bit(spec, tmp_path):
    """NumPy adds eight or more numbers in an order that depends on the array's layout."""
    data = varied(3000).assign(y=np.arange(3000) % 20)
    fit = spec.fit(data)
    fit.save(tmp_path / "model.json")
    assert nb.load(tmp_path / "model.json").predict(data, "log").equals(fit.predict(data, "log"))

"""Chunks give the fit that the whole would have given."""

import io
import weakref

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import bayesnb as nb
from bayesnb.families import binned
from bayesnb.model import merging
from bayesnb.summaries import backlog
from tests.catalogue import SPECS, allow_warnings, each_spec, pieces, varied
from tests.support import close

DATA, NEW = varied(600), varied(100, seed=5)


def csv_chunks(frame, size, **options):
    text = frame.to_csv(index=False)
    return lambda: pd.read_csv(io.StringIO(text), chunksize=size, **options)


def assert_same_fit(got, want, new=NEW):
    assert_series_equal(got.counts, want.counts)
    assert got.nobs == want.nobs
    assert_frame_equal(*(x.predict(new, type="raw") for x in (got, want)), rtol=0, atol=1e-9)


@each_spec()
def test_sorted_by_class_with_late_levels_and_empty_chunks(spec):
    data = DATA.sort_values(["y", "f", "g"], ascending=False)
    chunks = [data[:0], *pieces(data[:300], 70), data[:0], data[300:301], data[301:]]
    assert_same_fit(spec.fit(chunks), spec.fit(data))


@each_spec()
@pytest.mark.parametrize("blank", [slice(0, 100), slice(200, 300)], ids=["first", "later"])
def test_a_csv_whose_columns_are_all_missing_in_one_chunk_or_drift_to_float(spec, blank):
    data = DATA.astype({"n": "Int64", "b": "boolean"})
    data.iloc[blank, 1:] = None
    data.loc[550, "n"] = None
    assert_same_fit(spec.fit(csv_chunks(data, 100)), spec.fit(data))


@allow_warnings
@each_spec()
@pytest.mark.parametrize("na_action", ["pass", "omit"])
def test_weights_subset_and_missing_responses(spec, na_action):
    data = DATA.assign(w=DATA.index % 4 * 0.75, y=DATA["y"].mask(DATA.index < 120), t=DATA.index)
    data.loc[400:499, "w"] = 0
    options = {"weights": "w", "subset": "t < 200 | t >= 300", "na_action": na_action}
    assert_same_fit(spec.fit(csv_chunks(data, 100), **options), spec.fit(data, **options))


@pytest.mark.parametrize(
    "holder",
    [list, tuple, iter, lambda x: lambda: x, lambda x: (piece.to_dict("list") for piece in x)],
)
def test_any_iterable_or_function(holder):
    assert_same_fit(
        nb.naive_bayes("y ~ .", holder(pieces(DATA, 90))), nb.naive_bayes("y ~ .", DATA)
    )


def test_a_reader_that_refills_one_frame():
    def refilled():
        frame = DATA[["n", "z"]][:100].copy()
        for piece in pieces(DATA[["n", "z"]], 100):
            frame.loc[:, "n"], frame.loc[:, "z"] = piece["n"].to_numpy(), piece["z"].to_numpy()
            yield frame

    assert_same_fit(*(nb.naive_bayes("factor(n > 2) ~ z", x) for x in (refilled(), DATA)))


def test_chunks_are_let_go():
    alive, most = weakref.WeakValueDictionary(), []

    def chunks():
        for number in range(12):
            alive[number] = chunk = DATA.sample(6000, replace=True, random_state=number)
            most.append(len(alive))
            yield chunk

    assert nb.naive_bayes("y ~ .", chunks(), kernel=True).nobs == 72_000
    assert max(most) <= 3


def test_a_large_offset_costs_no_digits():
    data = DATA.assign(x=DATA["x"] + 1e9)
    table = nb.naive_bayes("y ~ x", pieces(data, 7)).tables["x"]
    close(table["sd"], DATA.groupby("y")["x"].std(), 1e-6)


def test_categories_that_each_chunk_infers_for_itself():
    data = DATA.sort_values(["y", "f"], ascending=False)
    fit = nb.naive_bayes("y ~ f", csv_chunks(data, 50, dtype="category"), laplace=1)
    close(fit.tables["f"], nb.naive_bayes("y ~ f", data, laplace=1).tables["f"])


@pytest.mark.parametrize("response", ["y", "factor(y)"])
def test_a_declared_order_of_classes_binds_the_prior(response):
    data = DATA.assign(y=pd.Categorical(DATA["y"], ["c", "a", "b"]))
    chunks = [data[data["y"] == label] for label in "bca"]
    fit = nb.naive_bayes(f"{response} ~ x", chunks, prior=[0.5, 0.3, 0.2])
    assert fit.apriori.to_dict() == pytest.approx({"c": 0.5, "a": 0.3, "b": 0.2})


def test_codes_that_one_chunk_reads_as_numbers_and_another_as_text():
    data = pd.DataFrame({"y": list("ab") * 6, "code": list("121212" + "21x21x")})
    for formula in "y ~ factor(code)", "y ~ factor(code):factor(code == 1)":
        with pytest.raises(nb.DataError, match="chunk 2.*code.*holds text here.*dtype="):
            nb.naive_bayes(formula, csv_chunks(data, 6))
    fit = nb.naive_bayes("y ~ factor(code)", csv_chunks(data, 6, dtype=str))
    close(fit.tables["factor(code)"], nb.naive_bayes("y ~ code", data).tables["code"])


@pytest.mark.parametrize("formula", ["y ~ .", "y ~ z", "y ~ log(z)", "y ~ joint(x, z)"])
@pytest.mark.parametrize("family", [None, "kde", "binned"])
def test_a_column_that_turns_to_text_names_chunk_and_column(formula, family):
    data = DATA.astype({"z": object})
    data.loc[250, "z"] = "?"
    with pytest.raises(nb.DataError, match="chunk 3.*'z'"):
        nb.naive_bayes(formula, csv_chunks(data, 100), family=family)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda chunk: chunk.drop(columns="z"), "no column 'z'"),
        (lambda chunk: chunk.assign(y=1), "'y' holds numbers"),
        (lambda chunk: chunk.assign(x=np.inf), "'x' is inf in row 300"),
    ],
)
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ x + z"])
def test_other_errors_name_the_chunk(spoil, words, formula):
    with pytest.raises(nb.DataError, match=f"chunk 2.*{words}"):
        nb.naive_bayes(formula, [DATA[:300], spoil(DATA[300:])])


@each_spec(lambda spec: spec.learns)
def test_an_earlier_pass_needs_a_source_that_can_be_read_again(spec):
    with pytest.raises(nb.DataError, match="earlier pass.*function"):
        spec.fit(iter(pieces(DATA, 100)))
    spent = iter(pieces(DATA, 100))
    with pytest.raises(nb.DataError, match="600 rows on one pass and 0 on the next"):
        spec.fit(lambda: spent)


@each_spec(lambda spec: not spec.learns)
def test_other_models_read_the_data_once(spec):
    passes = []
    spec.fit(lambda: passes.append(1) or pieces(DATA, 300))
    assert len(passes) == 1


def test_learning_inside_learning_and_in_the_response():
    formula = "cut(z, 2) ~ cut(scale(x)^2, 3) + scale(n)"
    assert_same_fit(*(nb.naive_bayes(formula, x, laplace=1) for x in (pieces(DATA, 70), DATA)))


def test_no_rows():
    for chunks in iter([]), [DATA[:0]]:
        with pytest.raises(nb.DataError, match="no rows"):
            nb.naive_bayes("y ~ .", chunks)


@pytest.mark.parametrize("option", ["weights", "subset"])
def test_arrays_beside_chunks_are_refused(option):
    with pytest.raises(TypeError, match="column's name"):
        nb.naive_bayes("y ~ .", pieces(DATA, 100), **{option: np.ones(600, dtype=bool)})


def test_warnings_come_once_with_the_total():
    data = DATA.assign(y=DATA["y"].mask(DATA.index % 50 == 0))
    with pytest.warns(nb.BayesnbWarning, match="missing response.*12") as caught:
        SPECS["learned_terms"].fit(pieces(data, 100))
    assert len(caught) == 1


def skewed(rows, order):
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    frame = pd.DataFrame({"y": y, "x": random.lognormal(y, 1.5)})
    return frame if order is None else frame.sort_values(order)


@pytest.mark.parametrize("order", [None, "x", "y"])
def test_streamed_kernels_stay_within_their_bound(order):
    data = skewed(200_000, order)
    new = data.groupby("y")["x"].quantile(np.linspace(0.01, 0.99, 400)).to_frame()
    streamed, whole = (nb.naive_bayes("y ~ x", x, kernel=True) for x in (pieces(data, 9000), data))
    close(streamed.predict(new, type="raw"), whole.predict(new, type="raw"), 0.01)


@pytest.mark.parametrize("order", [None, "x"])
@pytest.mark.parametrize("count", [1, 5, 23])
def test_streamed_quantiles_stay_within_their_bound(order, count):
    data = skewed(230_000, order).assign(w=lambda d: 1 + d.index % 3)
    fit = nb.naive_bayes("y ~ x", pieces(data, len(data) // count), family=binned(20), weights="w")
    below = (fit.apriori @ fit.tables["x"]).cumsum()
    close(below, np.arange(1, 21) / 20, (np.ceil(np.log2(count)) + 2) / 32_768)


def test_streamed_bins_keep_a_rare_value_apart():
    data = pd.DataFrame({"y": np.arange(200_000) % 2, "x": 0.0})
    data.loc[1, "x"] = 5.0
    streamed, whole = (
        nb.naive_bayes("y ~ x", x, family="binned") for x in (pieces(data, 70_000), data)
    )
    assert_frame_equal(streamed.tables["x"], whole.tables["x"])


def test_a_chunk_is_let_go_before_the_next_is_read():
    earlier = []

    def read(seed):
        assert all(chunk() is None for chunk in earlier)
        frame = varied(6000, seed)
        earlier.append(weakref.ref(frame))
        return frame

    assert nb.naive_bayes("y ~ .", map(read, range(4))).nobs == 24_000


@pytest.mark.parametrize("formula", ["y ~ factor(code) + x", "y ~ words(code)", "y ~ code:half"])
def test_summaries_of_many_labels_wait_to_be_merged_and_end_as_one(formula, monkeypatch):
    monkeypatch.setattr(merging, "_MANY_LABELS", 10)
    monkeypatch.setattr(backlog, "_OVERHEAD", 0)
    codes = np.random.default_rng(0).integers(400, size=600)
    data = DATA.assign(code=[f"code{number}" for number in codes], half=codes < 200)
    chunks = [data[start : start + 10] for start in range(0, 600, 10)]
    got, want = (nb.naive_bayes(formula, own, laplace=1) for own in (chunks, data))
    assert_frame_equal(got.tidy(), want.tidy())


def test_a_chunk_that_waits_is_still_named_for_its_type(monkeypatch):
    monkeypatch.setattr(merging, "_MANY_LABELS", 10)
    first = pd.DataFrame({"y": list("ab") * 500, "code": [f"code{i}" for i in range(1000)]})
    chunks = [first, first[:2], first[:2].assign(code=[1, 2]), first[:2]]
    with pytest.raises(nb.DataError, match="In chunk 3: Column 'code' holds numbers here"):
        nb.naive_bayes("y ~ code", chunks)


def _with_late_arrivals():
    """Many levels at once, then small chunks; a class and a column's values come late."""
    rows = np.arange(1400)
    data = pd.DataFrame({"y": np.where(rows % 2, "a", "b"), "code": [f"c{i % 1300}" for i in rows]})
    data.loc[1350:, "y"] = "late"
    data["note"] = pd.Series(np.where(rows % 3, "u", "v"), dtype="string").where(rows >= 1240)
    return data, [data[:1200], *(data[start : start + 20] for start in range(1200, 1400, 20))]


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
def test_chunks_that_wait_may_bring_a_class_or_fill_a_column():
    data, chunks = _with_late_arrivals()
    got, want = (nb.naive_bayes("y ~ code + note", own, laplace=1) for own in (chunks, data))
    assert_frame_equal(got.tidy(), want.tidy())


def test_a_column_that_a_waiting_chunk_filled_is_checked_against_later_ones():
    _, chunks = _with_late_arrivals()
    chunks[4] = chunks[4].assign(note=pd.Categorical([1, 2] * 10))
    with pytest.raises(nb.DataError, match="In chunk 5: Column 'note' holds numbers here"):
        nb.naive_bayes("y ~ code + note", chunks)

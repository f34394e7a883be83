"""Columns as factors: coding them together, or again, gives what each has alone."""

import gc
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import bayesnb as nb
from bayesnb.data import factors
from bayesnb.data.columns import column_kind, read_factor
from bayesnb.data.containers import as_table

HOLDERS = [object, "string[python]", "string[pyarrow]"]
CELLS = st.lists(st.none() | st.text("aAé_ 1", max_size=2), min_size=6, max_size=6)


def assert_coded_as_alone(frame):
    for name, together in zip(frame, as_table(frame).factors(list(frame)), strict=True):
        alone = read_factor(frame[name], name)
        assert together.levels == alone.levels
        assert together.codes.tolist() == alone.codes.tolist()


@settings(deadline=None)
@given(st.lists(st.tuples(CELLS, st.sampled_from(HOLDERS)), min_size=2, max_size=4))
def test_each_column_keeps_its_own_levels_and_gaps(columns):
    assert_coded_as_alone(
        pd.DataFrame({j: pd.Series(x, dtype=t) for j, (x, t) in enumerate(columns)})
    )


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("n_labels", [126, 127, 128, 40_000])
def test_many_columns_and_labels_fit_their_codes(holder, n_labels):
    cells = np.char.add("w", (np.arange(600 * 130) % n_labels).astype(str)).reshape(130, 600)
    assert_coded_as_alone(pd.DataFrame(cells.T).astype(holder))


def test_numpys_strings_become_plain_ones():
    frame = pd.DataFrame({name: list(np.array(["v", "u"])) for name in "ab"}, dtype=object)
    assert type(frame["a"][0]) is np.str_
    for factor in as_table(frame).factors(["a", "b"]):
        assert list(map(type, factor.levels.labels)) == [str, str]


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("holder", [object, "string[python]"])
def test_a_long_column_of_the_same_few_objects(holder, step):
    # Two of these are equal, but are not one object.
    few = np.array([None, "no", "yes", "".join(["y", "es"]), np.nan], dtype=object)
    picks = np.arange(20_000) % 5
    factor = read_factor(pd.Series(few[picks], dtype=holder)[::step], "f")
    assert factor.levels.labels == ("no", "yes")
    assert factor.codes.tolist() == np.array([-1, 0, 1, 1, -1])[picks[::step]].tolist()


@pytest.mark.parametrize(
    ("few", "last", "kind"),
    [([True, False], True, "flag"), ([1, 2.5], 3, "number"), ([1, 2.5], "x", "factor")],
)
def test_every_object_of_a_long_column_counts_for_its_kind(few, last, kind):
    cells = np.array([*[np.nan, *few] * 5000, last], dtype=object)
    assert column_kind(cells, "f") == kind


def test_a_number_is_not_taken_for_another_columns_text():
    columns = {"a": ["4", "x"], "b": [4, 5], "c": ["True", "4"], "d": [True, None]}
    assert_coded_as_alone(pd.DataFrame(columns, dtype=object))


@pytest.mark.parametrize("piece", [344, 7])
@pytest.mark.parametrize("rows", [factors.SHORT_ROWS, 0])
def test_the_guards_see_the_same_either_way(rows, piece, monkeypatch):
    def fitted(frame):
        return nb.naive_bayes("species ~ .", [frame[i : i + piece] for i in range(0, 344, piece)])

    monkeypatch.setattr(factors, "SHORT_ROWS", rows)
    data = nb.datasets.penguins().astype({"island": "string", "sex": "string"})
    # Each small piece has the same few, and so looks like an identifier on its own.
    data["nest"] = [f"n{i % 7}" for i in data.index]
    with pytest.warns(nb.BayesnbWarning, match="only identify rows, so they were left out: 'ring'"):
        fit = fitted(data.assign(ring=[f"r{i}" for i in data.index]))
    assert_frame_equal(fit.tidy(), nb.naive_bayes("species ~ .", data).tidy())
    with pytest.raises(nb.DataError, match="'age' looks like numbers"):
        fitted(data.assign(age=[str(i % 30 + 1) for i in data.index]))


def test_listed_categories_follow_a_change_and_go_with_their_frame():
    cells = pd.Categorical(["u", "v"], pd.Index(["u", "v"], dtype="string[pyarrow]"))
    levels = weakref.ref(read_factor(cells, "f").levels)
    assert read_factor(cells[::-1], "f").levels is levels()
    assert read_factor(cells.as_ordered(), "f").levels.ordered
    assert read_factor(cells.rename_categories({"u": "w"}), "f").levels.labels == ("w", "v")
    del cells
    gc.collect()
    assert levels() is None


@pytest.mark.parametrize("codes", [[0, 1, 1, 0], [0, 1, None, 0]])
@pytest.mark.parametrize("kind", ["int8", "uint32", "uint64"])
def test_a_dictionary_may_have_any_whole_codes(codes, kind):
    cells = pa.DictionaryArray.from_arrays(pa.array(codes, kind), ["v", "u"])
    factor = read_factor(cells, "f")
    assert factor.levels.labels == ("u", "v")
    assert factor.codes.tolist() == [-1 if code is None else 1 - code for code in codes]


@pytest.mark.parametrize("start", [0, 3, 8, 13])
@pytest.mark.parametrize("ordered", [False, True])
def test_a_slice_of_a_dictionary_keeps_its_gaps(start, ordered):
    codes = [None if i % 3 == 0 else i % 2 for i in range(30)]
    cells = pa.DictionaryArray.from_arrays(pa.array(codes, "int32"), ["u", "v"], ordered=ordered)
    wanted = [-1 if code is None else code for code in codes[start:]]
    assert read_factor(cells[start:], "f").codes.tolist() == wanted
    assert (
        read_factor(as_table(pa.table({"f": cells})).column("f")[start:], "f").codes.tolist()
        == wanted
    )

"""Frames as pandas reads them from files that people save."""

import io
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow
import pytest

import bayesnb as nb
from bayesnb.data.containers import as_table
from tests.catalogue import each_spec, varied
from tests.support import close

IRIS = nb.datasets.iris()
CSV = IRIS.to_csv(index=False)
FIT = nb.naive_bayes("Species ~ .", IRIS)
CLEAN = FIT.predict(IRIS, "raw")


def read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


MISREAD = {
    "decimal comma": (read(IRIS.to_csv(index=False, sep=";", decimal=","), sep=";"), "decimal="),
    "stray mark": (read(CSV.replace("4.6,3.1", "?,3.1")), r"na_values=\['\?'\]"),
    "thousands": (IRIS.assign(**{"Petal.Width": [f"1,{i:03}" for i in range(150)]}), "thousands="),
    "separator": (read(CSV.replace(",", ";")), "sep=';'"),
    "title": (read("Iris data\n" + CSV), "title line"),
    "padded title": (read("Iris data,,,,\n" + CSV), "title line"),
    "case": (IRIS.rename(columns=str.lower), "differs by case"),
    "spaces": (IRIS.add_suffix(" "), "differs by case, spaces"),
    "byte-order mark": (IRIS.add_prefix("\ufeff"), "byte-order mark"),
    "duplicate name": (pd.concat([IRIS, IRIS["Petal.Width"]], axis=1), "2 columns named"),
    "dates": (IRIS.assign(**{"Petal.Width": pd.date_range("2020", periods=150)}), "dates"),
    "durations": (IRIS.assign(**{"Petal.Width": pd.to_timedelta(range(150))}), "durations"),
}


@pytest.mark.parametrize("case", MISREAD)
def test_a_misread_file_is_refused_with_its_cause(case):
    frame, cause = MISREAD[case]
    with pytest.raises(nb.DataError, match=cause):
        nb.naive_bayes("Species ~ .", frame)
    with pytest.raises(nb.DataError, match=cause):
        FIT.predict(frame)


@pytest.mark.parametrize(
    "spelling", ["setosa ", "Setosa", "setosa.", "setosa\u200b", "ｓｅｔｏｓａ"]
)
def test_near_duplicate_classes_are_refused_unless_declared(spelling):
    data = read(CSV.replace("setosa", spelling, 5))
    with pytest.raises(nb.DataError, match=rf"{re.escape(repr(spelling))}.*factor\(Species\)"):
        nb.naive_bayes("Species ~ Sepal.Length", data)
    assert len(nb.naive_bayes("factor(Species) ~ Sepal.Length", data).levels) == 4


def test_accents_that_print_alike_are_shown_apart():
    with pytest.raises(nb.DataError, match=r"'Ade\\u0301lie'"):
        nb.naive_bayes("y ~ x", {"y": ["Ad\xe9lie", "Ade\u0301lie"] * 2, "x": [1, 2, 3, 5]})


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%Y", "%Y-%m-%dT%H:%M:%SZ", "%I:%M %p"]
)
def test_dates_left_as_text_are_refused_unless_declared(form):
    data = IRIS.assign(day=pd.date_range("2020", periods=15, freq="25h").repeat(10).strftime(form))
    with pytest.raises(nb.DataError, match="'day' holds dates"):
        nb.naive_bayes("Species ~ .", data)
    assert nb.naive_bayes("Species ~ factor(day)", data).tables["factor(day)"].shape == (3, 15)


def test_months_and_ranges_are_ordinary_levels():
    months, ages = [f"2020-{i:02}" for i in range(1, 16)], [f"{i}-{i + 9}" for i in range(15)]
    fit = nb.naive_bayes("Species ~ m + a", IRIS.assign(m=months * 10, a=ages * 10))
    assert [table.shape for table in fit.tables.values()] == [(3, 15)] * 2


@pytest.mark.parametrize("mark", ["", " ", "?"])
def test_a_mark_for_unknown_is_not_silently_a_label(mark):
    data = {"marked": ["u", "v", mark] * 2, "signs": ["+", "-"] * 3}
    with pytest.raises(nb.DataError, match="na_values="):
        nb.naive_bayes("marked ~ signs", data)
    with pytest.warns(nb.BayesnbWarning, match="kept as levels.*'marked'"):
        nb.naive_bayes("signs ~ marked", data)


def test_the_response_cannot_leak_in_through_x():
    with pytest.raises(nb.DataError, match="x holds the response, 'Species'"):
        nb.naive_bayes(IRIS, IRIS["Species"])


def test_a_row_of_totals_is_not_a_class():
    with pytest.raises(nb.DataError, match="row of totals"):
        nb.naive_bayes("Species ~ .", read(CSV + "876.5,458.6,563.7,179.9,Total\n"))


def test_a_row_of_units_is_named():
    with pytest.raises(nb.DataError, match="row of units"):
        nb.naive_bayes("Species ~ .", read(CSV.replace("\n", "\ncm,cm,cm,cm,\n", 1)))


def test_a_repeated_header_is_not_a_class():
    votes = nb.datasets.house_votes84().to_csv(index=False)
    with pytest.raises(nb.DataError, match="header is repeated"):
        nb.naive_bayes("Class ~ .", read(votes * 3))


def test_markup_left_in_one_label_is_pointed_out():
    with pytest.warns(nb.BayesnbWarning) as caught:
        nb.naive_bayes("Species ~ .", read(CSV.replace("setosa", "**setosa**", 1)))
    assert "'**setosa**' for 'setosa'" in str(caught[0].message)


def test_short_codes_may_differ_by_case():
    data = {"y": ["AA", "Aa", "aa"] * 2, "x": [1, 2, 3, 2, 4, 6]}
    assert nb.naive_bayes("y ~ x", data).levels == ["aa", "Aa", "AA"]


def test_near_duplicate_levels_of_a_predictor_are_pointed_out():
    with pytest.warns(nb.BayesnbWarning, match="'red' and 'Red'"):
        fit = nb.naive_bayes("y ~ f", {"y": list("aab"), "f": ["red", "Red", "blue"]})
    with pytest.warns(nb.BayesnbWarning, match=r"'Blue ' in 'f' \(did you mean 'blue'\?\)"):
        fit.predict({"f": "Blue "})


@pytest.mark.parametrize(
    "frame",
    [read(IRIS.to_csv()), IRIS.reset_index(), IRIS.assign(tag=[f"plant{i}" for i in range(150)])],
)
def test_the_dot_leaves_out_an_identifier_unless_it_is_named(frame):
    (name,) = frame.columns.difference(IRIS.columns)
    with pytest.warns(nb.BayesnbWarning, match=name):
        close(nb.naive_bayes("Species ~ .", frame).predict(IRIS, "raw"), CLEAN)
    assert name in nb.naive_bayes(f"Species ~ . + `{name}`", frame).tables


def test_an_identifier_is_found_under_numpys_strings_too():
    frame = IRIS.reset_index()
    frame.columns = pd.Index(list(map(np.str_, frame.columns)), dtype=object)
    with pytest.warns(nb.BayesnbWarning, match="'index'"):
        close(nb.naive_bayes("Species ~ .", frame).predict(IRIS, "raw"), CLEAN)


def test_empty_rows_change_nothing():
    with pytest.warns(nb.BayesnbWarning, match="dropped: 3"):
        fit = nb.naive_bayes("Species ~ .", read(CSV + ",,,,\n" * 3))
    close(fit.predict(IRIS, "raw"), CLEAN)


HOLDERS = {
    "objects": lambda d: d.astype(object),
    "nullable": lambda d: d.convert_dtypes(),
    "arrow": lambda d: d.convert_dtypes(dtype_backend="pyarrow"),
    "float32": lambda d: d.astype({"x": "float32", "z": "float32", "n": "uint8"}),
    "duplicate index": lambda d: d.set_axis([7] * len(d)),
    "two-level index": lambda d: d.set_index([d.index % 3, d.index % 5]),
}


@each_spec()
@pytest.mark.parametrize("holder", HOLDERS)
def test_dtypes_and_indexes_change_nothing(spec, holder):
    data = varied().astype({"x": "float32", "z": "float32"}).astype({"x": float, "z": float})
    held = HOLDERS[holder](data)
    posteriors = spec.raw(held, held)
    close(posteriors, spec.raw(data, data))
    assert posteriors.index.equals(held.index)


@each_spec()
def test_zero_rows_of_new_data(spec):
    fit, none = spec.fit(varied()), varied()[:0]
    assert fit.predict(none, "raw").shape == (0, 3)
    assert fit.predict(none).cat.categories.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("names", [[0, 1, 2, 3], [1.5, (1, 2), pd.Timestamp("2020"), True]])
def test_column_names_need_not_be_text(names):
    frame = IRIS.set_axis([*names, "Species"], axis=1)
    fit = nb.naive_bayes("Species ~ .", frame)
    assert list(fit.tables) == names
    close(fit.predict(frame, "raw"), CLEAN)


def test_pandas_private_route_to_a_column_gives_what_its_public_one_does():
    frame = pd.concat([HOLDERS[x](varied(20)) for x in ("objects", "nullable", "arrow")], axis=1)
    frame = pd.concat([frame, varied(20), IRIS[:20]], axis=1)
    table = as_table(frame)
    for j in range(frame.shape[1]):
        private, public = table._array_at(j), table._array_of_series(j)
        assert type(private) is type(public)
        assert pd.Series(private).equals(pd.Series(public))


def test_many_rows_of_text_give_the_counts_of_pandas():
    words = np.array(["low", "mid", "high", None], dtype=object)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": random.choice(3, 300_000), "f": random.choice(words, 300_000)})
    want = pd.crosstab(frame["y"], frame["f"], normalize="index")
    for dtype in (object, "string[python]", "string[pyarrow]"):
        close(nb.naive_bayes("y ~ f", frame.astype({"f": dtype})).tables["f"], want)


@pytest.mark.parametrize("kind", ["string", "large_string"])
@pytest.mark.parametrize("cuts", [[0, 8], [0, 3, 3, 5, 8]])
def test_arrow_text_in_any_number_of_pieces(kind, cuts):
    words = [None, "v", "v", "u", None, "w", "u", "v"]
    cells = pyarrow.chunked_array([words[a:b] for a, b in pairwise(cuts)], kind)
    data = pd.DataFrame({"y": list("abababab"), "f": pd.arrays.ArrowExtensionArray(cells)})
    fit = nb.naive_bayes("y ~ f", data)
    close(fit.tables["f"], [[1 / 2, 1 / 2, 0], [1 / 4, 2 / 4, 1 / 4]])
    close(fit.predict(data[:1], "raw"), [[0.5, 0.5]])
    none = pd.arrays.ArrowExtensionArray(pyarrow.chunked_array([], kind))
    assert fit.predict(pd.DataFrame({"f": none})).empty

import numpy as np
import pandas as pd
import pytest

from bayesnb import datasets, r
from bayesnb.core.errors import DataError
from tests.support import close, r_output

IN_R = r_output("tables")
PENGUINS, TITANIC = datasets.penguins(), datasets.titanic()
ADELIE, CELLS = PENGUINS.query("species == 'Adelie'"), TITANIC.reset_index()
SPECIES, SEX, YEAR = (PENGUINS[name].rename(None) for name in ("species", "sex", "year"))


def adelie_by_island():
    return r.table(ADELIE["species"].array, ADELIE["island"].array)


CASES = {
    "one_way": lambda: r.table(SEX),
    "two_way": lambda: r.table(SPECIES, SEX),
    "named": lambda: r.table(kind=SPECIES, year=YEAR),
    "frame": lambda: r.table(PENGUINS[["species", "island", "sex"]]),
    "unused_level": adelie_by_island,
    "flags": lambda: r.table(YEAR > 2007, YEAR > 2000),
    "text": lambda: r.table(["b", "a", None, "c", "b"], pd.array([10, 9, 9, None, 10])),
    "shares": lambda: r.prop_table(r.table(SPECIES, SEX)),
    "row_shares": lambda: r.prop_table(r.table(SPECIES, SEX), 1),
    "column_shares": lambda: r.prop_table(r.table(SPECIES, SEX), 2),
    "shares_of_nothing": lambda: r.prop_table(adelie_by_island(), 1),
    "one_way_shares": lambda: r.prop_table(r.table(SEX)),
    "shares_in_two_margins": lambda: r.prop_table(TITANIC, [3, 1]),
    "shares_in_named_margin": lambda: r.prop_table(TITANIC, "Sex"),
    "dnn": lambda: r.table(PENGUINS["species"], SEX, dnn=["a", "b"]),
    "margins": lambda: r.addmargins(r.table(SPECIES, SEX)),
    "one_way_margin": lambda: r.addmargins(r.table(SEX)),
    "margin_row": lambda: r.addmargins(r.table(SPECIES, SEX), 1),
    "margin_of_shares": lambda: r.addmargins(r.prop_table(r.table(SPECIES, SEX), 1), 2),
    "margin_means": lambda: r.addmargins(r.table(SPECIES, SEX), FUN=np.mean),
    "margins_of_four": lambda: r.addmargins(TITANIC, [4, 2]),
    "xtabs_all": lambda: r.xtabs("Freq ~ .", CELLS),
    "xtabs_some": lambda: r.xtabs("Freq ~ Survived + Class", CELLS),
    "xtabs_rows": lambda: r.xtabs("~ island + sex", PENGUINS),
}


@pytest.mark.parametrize("name", IN_R)
def test_cells_names_and_order_are_those_of_r(name):
    got, want = r.as_data_frame(CASES[name]()), pd.DataFrame(IN_R[name])
    assert list(got) == list(want)
    np.testing.assert_allclose(got.pop("Freq"), want.pop("Freq").astype(float), atol=1e-12)
    for column in got:
        assert [str(x).upper() for x in got[column]] == list(want[column].str.upper())


def test_a_table_and_its_frame_round_trip():
    pd.testing.assert_series_equal(r.xtabs("Freq ~ .", r.as_data_frame(TITANIC)), TITANIC)
    assert r.xtabs("Freq ~ . - Class - Age - Sex", CELLS).to_dict() == {"No": 1490, "Yes": 711}


def test_pandas_counts_gain_their_empty_cells():
    counts = PENGUINS.groupby(["species", "island"], observed=True).size()
    close(r.as_data_frame(counts, "n")["n"], [44, 0, 124, 56, 68, 0, 52, 0, 0])


def test_a_repeated_name_does_not_collide():
    counts = r.table(PENGUINS["sex"], PENGUINS["sex"])
    assert list(r.as_data_frame(counts)) == ["sex (1)", "sex (2)", "Freq"]


def test_missing_labels_can_be_counted():
    close(r.table(SPECIES, SEX, useNA="ifany")["<NA>"], [6, 0, 5])
    close(r.table(SPECIES, SEX, useNA="always").loc["<NA>"], [0, 0, 0])


def test_no_rows_give_an_empty_or_zero_table():
    assert r.table([], [], []).empty
    close(r.table(SPECIES[:0], SEX[:0]), np.zeros((3, 2)))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.table(), TypeError, "at least one"),
        (lambda: r.table(SPECIES, SEX[::-1]), DataError, "index of Var. does not"),
        (lambda: r.table(SPECIES, ["a"]), DataError, "1 values for 344 rows"),
        (lambda: r.table(SPECIES, SEX, dnn="a"), ValueError, "dnn needs 2 names"),
        (lambda: r.addmargins(r.addmargins(TITANIC)), DataError, "'Sum' already"),
        (lambda: r.prop_table(TITANIC, 0), ValueError, "counts from 1"),
        (lambda: r.prop_table(TITANIC, "sex"), ValueError, "'Sex'"),
        (lambda: r.prop_table([1, 2]), TypeError, "not a list"),
        (lambda: r.prop_table(SEX.value_counts(dropna=False)), DataError, "missing label"),
        (lambda: r.as_data_frame(CELLS), DataError, "must hold numbers"),
        (lambda: r.xtabs("Freq ~ Clas", CELLS), DataError, "'Class'"),
        (lambda: r.xtabs("Freq ~ Class - Sx", CELLS), DataError, "'Sex'"),
        (lambda: r.xtabs("Freq ~ 1", CELLS), DataError, "at least one column"),
        (lambda: r.xtabs("~ cut(year, 2)", PENGUINS), DataError, "a column first"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()

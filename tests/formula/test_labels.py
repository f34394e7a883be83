"""Text, factors, dates and missing values inside a term."""

import datetime

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.formula.support import values
from tests.support import close, mixed

DATA = mixed(200)
GRADES = pd.Categorical(["lo", "mid", "hi", "lo"], ["lo", "mid", "hi"], ordered=True)


@pytest.mark.parametrize(
    "new", [["hi", "lo"], pd.Categorical(["hi", "lo"]), pd.Categorical(["hi", "lo"], ordered=True)]
)
@pytest.mark.parametrize(
    ("term", "want"),
    [
        ("g > 'mid'", [True, False]),
        ("factor(g) >= 'mid'", [True, False]),
        ("as.numeric(g)", [3, 1]),
        ("as.integer(factor(g))", [3, 1]),
        ("factor(g, labels = c('L', 'M', 'H'))", ["H", "L"]),
    ],
)
def test_new_data_takes_the_order_of_the_training_levels(term, want, new):
    assert values(term, {"g": GRADES}, {"g": new}) == want


def test_a_level_without_a_place_is_skipped_with_a_warning():
    with pytest.warns(nb.BayesnbWarning, match="'top' is not among"):
        assert values("g > 'lo'", {"g": GRADES}, {"g": ["top", "hi"]}) == [None, True]


@pytest.mark.parametrize(
    ("term", "cause"),
    [("g > 'Mid'", "'Mid' is not one of the levels"), ("u > 'mid'", "ordered = TRUE"),
     ("factor(g, labels = c('a', 'b'))", "each of the 3 levels"), ("1 < 2 < g", "chained")],
)  # fmt: skip
def test_refusals(term, cause):
    with pytest.raises(nb.DataError, match=cause):
        values(term, {"g": GRADES, "u": GRADES.as_unordered()})


def test_text_that_spells_numbers_is_read_whatever_holds_it_later():
    with pytest.warns(nb.BayesnbWarning, match="'ND' is no number"):
        assert values("as.numeric(t)", {"t": ["10", "ND", "2.5"]}) == [10, None, 2.5]
    assert values("as.numeric(t)", {"t": ["10"]}, {"t": pd.Categorical(["7", "30"])}) == [7, 30]


DAYS = [datetime.date(2024, 3, 1), None, datetime.date(2023, 12, 31)]


@pytest.mark.parametrize(
    "days", [DAYS, pd.to_datetime(DAYS).as_unit("ns"), pd.to_datetime(DAYS).tz_localize("UTC")]
)
def test_dates_are_labels(days):
    assert values("factor(d)", {"d": days}) == ["2024-03-01", None, "2023-12-31"]
    assert values("is.na(d)", {"d": days}) == [False, True, False]
    assert values("as.character(d) < '2024'", {"d": days}) == [False, None, True]


def test_large_whole_numbers_stay_apart():
    codes = [2**53, 2**53 + 1]
    assert values("factor(c)", {"c": pd.array(codes, "Int64")}) == codes


@pytest.mark.parametrize(
    ("term", "want"),
    [("pd.isna(x)", [False, True]), ("np.isnan(x)", [False, True]), ("np.nan_to_num(x)", [2, 0]),
     ("np.fmax(x, 1)", [2, 1]), ("x + 1 in [3]", [True, False])],
)  # fmt: skip
def test_python_s_spellings_decide_about_missing_values(term, want):
    assert values(term, {"x": [2, np.nan]}) == want


def filled(x):
    return x.fillna(0)


def test_the_caller_s_function_decides_about_missing_values():
    fit = nb.naive_bayes("y ~ filled(x)", DATA)
    close(fit.tables["filled(x)"], nb.naive_bayes("y ~ x", DATA.fillna({"x": 0})).tables["x"])

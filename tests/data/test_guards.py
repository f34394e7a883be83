"""What the guards take for identifiers, leaks and headers, and what they leave alone."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import bayesnb as nb
from bayesnb.data.checks import leaks
from bayesnb.data.containers import as_table

IRIS = nb.datasets.iris()
X, Y = IRIS.iloc[:, :4], IRIS["Species"]
SPREAD = np.random.default_rng(0).permutation(150) * 7


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((x, SPREAD) for x in ["PassengerId", "sample_id", "PatientID", "ID2", "Row.Number"]),
        *((x, SPREAD) for x in ["Serial No.", "case_index", "__index_level_0__", "IDNumber"]),
        *((x, range(1, 151)) for x in ["X", "...1", "userid", "level_0"]),
        ("Id", [*SPREAD[:147], *SPREAD[:3]]),
        ("id", SPREAD.astype(str)),
        ("ticket", [f"A{i}" for i in [*range(100), *range(5)] + [0] * 45]),
        ("Petal.Width.1", X["Petal.Width"]),
        ("Species.1", Y),
        ("Unnamed: 5", np.nan),
    ],
)
def test_the_dot_leaves_out(name, cells):
    with pytest.warns(nb.BayesnbWarning, match="left out") as caught:
        fit = nb.naive_bayes("Species ~ .", IRIS.assign(**{name: cells}))
    assert list(fit.tables) == list(X)
    assert repr(name) in str(caught[0].message)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((x, SPREAD) for x in ["income", "paid", "width", "rowing", "number_of_staff", "X"]),
        ("year", range(1850, 2000)),
        ("store_id", SPREAD % 10),
        ("body mass index", SPREAD / 11),
        ("price_index", [*SPREAD[:147], *SPREAD[:3]]),
        ("town", [f"t {i % 60}" for i in range(150)]),
        ("tag", pd.Categorical([f"t {i}" for i in range(150)])),
        ("Petal.Width.1", SPREAD),
    ],
)
def test_the_dot_keeps(name, cells):
    assert name in nb.naive_bayes("Species ~ .", IRIS.assign(**{name: cells})).tables


def test_free_text_points_to_words():
    data = IRIS.assign(**{"field note": [f"found on day {i % 140}" for i in range(150)]})
    with pytest.warns(nb.BayesnbWarning, match=r"free text.*words\(`field note`\)"):
        assert list(nb.naive_bayes("Species ~ .", data).tables) == list(X)
    for arguments in [("Species ~ `field note`", data), (data[["field note"]], Y)]:
        with pytest.warns(nb.BayesnbWarning, match=r"whole text.*words\(`field note`\)"):
            assert "field note" in nb.naive_bayes(*arguments).tables


def test_a_column_that_was_chosen_stays():
    data = IRIS.assign(id=SPREAD)
    assert "id" in nb.naive_bayes("Species ~ .", data, family={"id": "gaussian"}).tables
    with pytest.warns(nb.BayesnbWarning, match="used as given: 'id'"):
        assert "id" in nb.naive_bayes(data.drop(columns="Species"), Y).tables


CODES = Y.cat.codes.to_numpy()
RARE = (np.arange(150) % 50 == 49).astype(int)


@pytest.mark.parametrize(
    ("x", "y", "column"),
    [
        (IRIS, IRIS[["Species"]], "Species"),
        (IRIS, Y.tolist(), "Species"),
        (IRIS, Y.rename("class"), "Species"),
        (IRIS, Y == "setosa", "Species"),
        (IRIS[::25], Y[::25].cat.rename_categories(str.upper), "Species"),
        (dict(IRIS.items()), Y.to_numpy(), "Species"),
        (IRIS.to_numpy(), Y, 4),
        (np.c_[X, CODES], CODES, 4),
        (sparse.csr_array(np.c_[np.eye(150), RARE]), RARE, 150),
    ],
)
@pytest.mark.parametrize("call", [nb.naive_bayes, nb.cross_validate])
def test_a_response_left_in_x_is_refused(call, x, y, column):
    with pytest.raises(nb.DataError, match=f"x holds the response.* {column!r}"):
        call(x, y)


@pytest.mark.parametrize("classes", [1, 2, 3])
def test_empty_columns_of_counts_are_not_each_compared_with_y(classes, monkeypatch):
    compared = []
    monkeypatch.setattr(leaks, "_are_equal", lambda column, y: compared.append(column))
    table = as_table(sparse.csr_array((60, 500)))
    leaks.refuse_response_in_x(table, table.names, np.arange(60) % classes, None)
    assert not compared


def test_a_column_that_only_resembles_the_response_stays():
    nearly = X.assign(guess=np.where(np.arange(150) == 77, 0, CODES), Species=SPREAD % 2)
    with pytest.warns(nb.BayesnbWarning, match="guess"):
        assert len(nb.naive_bayes(nearly, pd.Series(CODES, name="Species")).tables) == 6


@pytest.mark.parametrize("smokers", [[0, 1, 0], [0, 0, 0]])
@pytest.mark.parametrize("formula", ["case ~ .", "case ~ smoker"])
def test_labels_that_are_names_are_no_header(formula, smokers):
    smoker = np.take(["smoker", "non-smoker"], [*smokers, 1, 1, 1])
    data = pd.DataFrame({"case": ["case"] * 3 + ["control"] * 3, "smoker": smoker})
    for frame in (data, data.assign(age=SPREAD[:6])):
        assert nb.naive_bayes(formula, frame).nobs == 6


@pytest.mark.parametrize("data", [IRIS, nb.datasets.house_votes84()])
def test_a_repeated_header_is_shown_by_its_row(data):
    response = "Species" if "Species" in data else "Class"
    twice = pd.read_csv(io.StringIO(data.to_csv(index=False) * 2))
    x, y = twice.drop(columns=response), twice[response].to_numpy()
    for arguments in [(f"{response} ~ .", twice), (f"{response} ~ .", [twice[:99], twice[99:]])]:
        with pytest.raises(nb.DataError, match=f"Row {len(data)} holds every column's name"):
            nb.naive_bayes(*arguments)
    with pytest.raises(nb.DataError, match="header is repeated"):
        nb.naive_bayes(x, y)


@pytest.mark.parametrize("data", [IRIS.assign(note="y"), {"note": ["y or n", "x, y"], "z": [1, 2]}])
def test_a_cell_that_holds_an_absent_name_is_no_header(data):
    with pytest.raises(nb.DataError, match=r"no column 'y'\. Its columns are"):
        nb.naive_bayes("y ~ .", data)

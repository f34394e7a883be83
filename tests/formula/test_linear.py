"""A linear model's formulas give the columns of R's model.matrix."""

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.data.columns import read_factor
from bayesnb.data.containers import as_table
from tests.formula.support import taught
from tests.support import r_output, reference_data

COLUMNS = ["species", "island", "sex", "bill_len", "bill_dep", "year"]
DATA = reference_data("penguins").dropna()[COLUMNS].reset_index(drop=True)
MATRICES = r_output("model_matrices")


def matrix(design, rows):
    """With a factor that stands alone treatment-coded, as the family would."""
    table, known = (design.completed(as_table(x)) for x in (rows, DATA))
    columns = {}
    for name in design.variables:
        if known.kinds([name]) == ["number"]:
            columns[name] = table.column(name)
            continue
        factor = read_factor(table.column(name), name)
        for label in read_factor(known.column(name), name).levels.labels[1:]:
            columns[f"{name}{label}"] = factor.codes == factor.levels.find(label)
    return pd.DataFrame(columns).astype(float)


@pytest.mark.parametrize("size", [len(DATA), 40])
@pytest.mark.parametrize("right", MATRICES)
def test_columns_are_r_s_in_one_piece_or_many(right, size):
    # As text, each piece knows only the levels that it has.
    text = DATA.astype({"island": object, "sex": object})
    pieces = [text[start : start + size] for start in range(0, len(DATA), size)]
    design, want = taught(f"species ~ {right}", *pieces, linear=True), MATRICES[right]
    design.check_learned()
    got = matrix(design, DATA.loc[want["rows"]].assign(bill_len=lambda d: d.bill_len + 10))
    assert list(got) == [name.replace(chr(34), "'") for name in want["names"]]
    np.testing.assert_allclose(got, want["values"], rtol=1e-9, atol=1e-11)


def test_a_column_knows_its_term_and_its_predictors():
    design = taught("species ~ island * bill_len", DATA, linear=True)
    assert list(map(design.term_of, design.variables)) == [
        "island", "bill_len", "island:bill_len", "island:bill_len",
    ]  # fmt: skip
    assert design.columns_behind("islandDream:bill_len") == ["island", "bill_len"]


def test_factors_alone_are_one_joined_factor():
    assert taught("species ~ island:sex", DATA, linear=True).variables == ("island:sex",)


def test_polynomials_stay_orthonormal_far_from_zero():
    data = pd.DataFrame({"y": 0, "x": 1e7 + np.sort(np.random.default_rng(0).gamma(2, size=600))})
    design = taught("y ~ poly(x, 8)", *(data[i : i + 50] for i in range(0, 600, 50)), linear=True)
    table = design.completed(as_table(data))
    columns = np.array([table.column(name) for name in design.variables])
    np.testing.assert_allclose(columns @ columns.T, np.eye(8), atol=1e-6)


@pytest.mark.parametrize(
    ("right", "cause"),
    [
        ("poly(year, 3)", "needs 4 different values"),
        ("poly(year, bill_len)", "whole degree"),
        ("log(poly(year, 2))", "several columns"),
        ("(year + sex)^year", "whole number"),
    ],
)
def test_refusals(right, cause):
    with pytest.raises(nb.DataError, match=cause):
        taught(f"species ~ {right}", DATA, linear=True).completed(as_table(DATA))

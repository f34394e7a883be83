import re

import numpy as np
import pytest

from bayesnb import DataError, datasets, r
from tests.support import close, r_output

IN_R = r_output("cross_table")
PENGUINS, VOTES = datasets.penguins(), datasets.house_votes84()
SPECIES, SEX, ISLAND = (PENGUINS[name] for name in ("species", "sex", "island"))
TWO = SPECIES != "Gentoo"
CASES = {
    "plain": lambda: r.CrossTable(SPECIES, SEX),
    "expected": lambda: r.CrossTable(ISLAND, SPECIES, digits=2, expected=True),
    "lantz": lambda: r.CrossTable(
        VOTES["Class"], VOTES["V4"], prop_chisq=False, prop_t=False, prop_r=False
    ),
    "tests": lambda: r.CrossTable(VOTES["V1"], VOTES["V2"], chisq=True, fisher=True, mcnemar=True),
    "symmetry": lambda: r.CrossTable([[9, 5, 3], [2, 7, 6], [4, 1, 8]], mcnemar=True),
    "unused_level": lambda: r.CrossTable(SPECIES[TWO], SEX[TWO], prop_c=False),
    "empty_row": lambda: r.CrossTable(r.table(SPECIES[TWO], SEX[TWO])),
}


@pytest.mark.parametrize("name", IN_R)
def test_figures_shown_and_returned_are_those_of_gmodels(name):
    got, want = CASES[name](), dict(IN_R[name])
    lines = [line for line in str(got).splitlines() if re.search(r" N |Chi-square", line)]
    shown = [x for line in lines for x in re.findall(r"(?<= )(?:[\d.]+|NaN)(?= |$)", line)]
    assert shown == want.pop("printed")
    assert set(got) == set(want)
    for part, figures in want.items():
        np.testing.assert_allclose(got[part], np.array(figures, float), rtol=1e-10)


def test_one_factor_is_counted():
    crossed = r.CrossTable(ISLAND)
    close(crossed["t"], [[168, 124, 52]])
    assert "0.488" in str(crossed)


def test_names_are_shown_and_stay_text():
    crossed = r.CrossTable(["<b>", "a"], ["x", "y"], dnn=["predicted", "actual"])
    assert (crossed["t"].index.name, crossed["t"].columns.name) == ("predicted", "actual")
    assert "predicted" in str(crossed)
    assert "&lt;b&gt;" in crossed._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.CrossTable(SPECIES, SEX, fisher=True), "two rows and two columns"),
        (lambda: r.CrossTable(SPECIES, SEX, mcnemar=True), "as many rows"),
        (lambda: r.CrossTable(SPECIES, chisq=True), "two or more rows"),
        (lambda: r.CrossTable(PENGUINS[["sex", "island"]]), "as x and y"),
        (lambda: r.CrossTable(SPECIES[:0], SEX[:0]), "no observations"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(DataError, match=message):
        call()

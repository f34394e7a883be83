"""3,000 random expressions have the values that R gave them: see reference/expressions.R."""

import json
import lzma

import numpy as np
import pandas as pd
import pytest

from bayesnb.data.containers import as_table
from tests.formula.support import cells, taught
from tests.support import REFERENCE

NA = np.nan
DATA = pd.DataFrame(
    {
        "y": 0,
        "x": [1, 2, 5, 1000, -3, 0, 7, 12],
        "z": [0.5, -1.25, 3, 2.5, 10, 0.125, -8, 4.75],
        "gap": [1, NA, 3, 4, NA, 0, -2, 2.5],
        "b": pd.array([True, False, None, True, False, True, None, False]),
        "s": ["pear", "fig", None, "lime", "fig", "date", "pear", "kiwi"],
        "g": pd.Categorical.from_codes([0, 1, 2, 0, -1, 2, 1, 0], ["lo", "mid", "hi"], True),
        "f": pd.Categorical.from_codes([2, 1, 0, -1, 1, 2, 0, 0], ["w", "u", "v"]),
    }
)
LINES = lzma.decompress((REFERENCE / "expected" / "expressions.tsv.xz").read_bytes())
CASES = [line.split("\t") for line in LINES.decode().splitlines()]
# Each row alone, as a user would type it: no categories, and no type where a cell is missing.
ROWS = [
    as_table({name: [None if pd.isna(x) else x] for name, x in row.items()})
    for row in DATA.to_dict("records")
]


def agrees(got, want):
    if isinstance(want, str) or want is None or got is None:
        return got == want
    return not isinstance(got, str) and got == pytest.approx(want, rel=1e-10, abs=1e-11)


@pytest.mark.parametrize("part", range(4))
def test_values_are_r_s_for_the_training_rows_and_for_one_alone(part):
    table, wrong = as_table(DATA), []
    for at, (text, recorded) in enumerate(CASES[part::4]):
        design, want = taught(f"y ~ I({text})", DATA), json.loads(recorded)
        got = cells(design.completed(table, training=True).column(*design.variables))
        got += cells(design.completed(ROWS[at % 8]).column(*design.variables))
        if not all(map(agrees, got, [*want, want[at % 8]])):
            wrong.append((text, got, want))
    assert len(CASES) == 3000
    assert not wrong

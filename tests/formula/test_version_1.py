"""An expression from a 0.1.0 model keeps the values that 0.1.0 gave it."""

import numpy as np
import pandas as pd
import pytest

from bayesnb.data.containers import as_table
from bayesnb.formula.evaluator import Evaluator
from bayesnb.formula.version_1 import upgraded
from tests.formula.support import cells

ORDERED = pd.Categorical([3, 1, 2, 3], [3, 2, 1], ordered=True)
TABLE = as_table(pd.DataFrame({"x": [1, 2, 5, 1000], "gap": [1, np.nan, 3, 4], "g": ORDERED}))


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("I(100 * x %/% 2 %% 3)", [0, 1, 2, 2]),
        ("I(x + 1 %in% c(2, 3))", [True, True, False, False]),
        ("I(gap %in% c(1, 4))", [True, None, False, True]),
        ("log(x, 10)", list(np.log([1, 2, 5, 1000]) / np.log([10]))),
        ("cut(x, c(1, 5, 1000), include.lowest = TRUE)", ["(1,5]"] * 3 + ["(5,1e+03]"]),
        ("np.nan_to_num(gap)", [1, None, 3, 4]),
        ("I(g > 2)", [True, False, False, True]),
        ("I((-x)^2 - (x - 1) - -x^2)", [2, 7, 46, 1999001]),
    ],
)
def test_values_stay(text, want):
    expression, learned = upgraded(text, {})
    assert cells(Evaluator(TABLE, learned, {}, training=True).column(expression)) == want


def test_what_was_learned_follows_its_call():
    expression, learned = upgraded("scale(log(x, 10))", {"scale(log(Q('x'), 10.0))": (1.0, 2.0)})
    got = Evaluator(TABLE, learned, {}).column(expression)
    np.testing.assert_allclose(got, (np.log10([1, 2, 5, 1000]) - 1) / 2)


@pytest.mark.parametrize("text", ["`a %% b`", "NA", "I(x^2)", "cut(z, 3)", "log( x )"])
def test_other_text_stays_as_it_is(text):
    assert upgraded(text, {})[0].text == text

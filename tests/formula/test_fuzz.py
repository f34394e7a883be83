"""Whatever the text, a formula fits or gets one of our own errors."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesnb as nb
from tests.catalogue import allow_warnings, varied

DATA = varied(40)
COLUMNS = [*DATA.columns, "`x`", "absent"]
CONSTANTS = [
    "0",
    "1",
    "2",
    "-1",
    "2.5",
    "1e400",
    "1e9",
    "TRUE",
    "NA",
    "Inf",
    "'p'",
    "c(1, 2)",
    "c()",
]
FUNCTIONS = (  # noqa: SIM905
    "I log sqrt round factor C cut scale joint Q c ifelse pmin np.exp np.add np.clip np.isnan "
    "np.left_shift np.isnat np.sum mean np.zeros np.pi"
).split()
OPERATORS = "+ - * / ^ : %% %/% %in% == != < >= & |".split()  # noqa: SIM905
SIGNS = [*"~.()[],=`'\"!%\\#;\n", " ", "labels=", "right=", "lambda", "**"]


def calls(inner):
    arguments = st.lists(inner, max_size=3).map(", ".join)
    keywords = st.sampled_from(["", "", ", base=", ", breaks=", ", labels=", ", x="])
    return st.one_of(
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), arguments),
        st.builds("{}(z{}{})".format, st.sampled_from(FUNCTIONS), keywords, inner),
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
    )


expressions = st.recursive(st.sampled_from(COLUMNS + CONSTANTS), calls, max_leaves=6)
soup = st.lists(st.sampled_from(COLUMNS + CONSTANTS + FUNCTIONS + OPERATORS + SIGNS), max_size=12)
pieces = st.one_of(expressions, expressions.map("I({})".format), soup.map("".join), st.text())
calls_of_naive_bayes = st.one_of(
    st.tuples(pieces.map("y ~ {}".format), st.none()),
    st.tuples(pieces.map("{} ~ z".format), st.none()),
    st.tuples(st.just("y ~ z"), pieces),
)


@allow_warnings
@settings(max_examples=1500)
@given(calls_of_naive_bayes)
def test_only_our_own_errors_come_out(call):
    formula, subset = call
    try:
        posteriors = nb.naive_bayes(formula, DATA, subset=subset).predict(DATA, "raw")
    except nb.DataError:
        return
    np.testing.assert_allclose(posteriors.sum(axis=1, skipna=False), 1)

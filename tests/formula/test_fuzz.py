"""A sound formula fits, and any other text gets one of our own errors."""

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
    "NULL",
    "1:3",
]
FUNCTIONS = (  # noqa: SIM905
    "I log sqrt round factor C cut scale joint Q c ifelse pmin np.exp np.add np.clip np.isnan "
    "np.left_shift np.isnat np.sum mean np.zeros np.pi is.na as.numeric as.integer as.character "
    "nchar ordered seq poly np.nan_to_num .column .contrasts"
).split()
OPERATORS = "+ - * / ^ : %% %/% %in% == != < >= & |".split()  # noqa: SIM905
SIGNS = [*"~.()[],=`'\"!%\\#;\n", " ", "labels=", "right=", "lambda", "**"]


def calls(inner):
    arguments = st.lists(inner, max_size=3).map(", ".join)
    keywords = st.sampled_from(["", "", ", base=", ", breaks=", ", labels=", ", x=", ", levels="])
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
@settings(max_examples=800)
@given(calls_of_naive_bayes)
def test_only_our_own_errors_come_out(call):
    formula, subset = call
    try:
        posteriors = nb.naive_bayes(formula, DATA, subset=subset).predict(DATA, "raw")
    except nb.DataError:
        return
    np.testing.assert_allclose(posteriors.sum(axis=1, skipna=False), 1)


def _sound(inner):
    forms = ["({} + {})", "{} - {}", "({} * {})", "pmax({}, {})", "ifelse(b, {}, {})"]
    single = ["abs({})", "log1p(abs({}))", "scale({})", "-{}", "round({}, 1)", "({}) %% 3"]
    return st.one_of(
        st.builds(str.format, st.sampled_from(forms), inner, inner),
        st.builds(str.format, st.sampled_from(single), inner),
    )


leaves = ["x", "z", "n", "`m`", "b", "nchar(g)", "is.na(f)", "as.numeric(factor(f))", "(f == 'p')"]
sound_numbers = st.recursive(st.sampled_from(leaves), _sound, max_leaves=5)
wrappers = ["I(0 + {})", "cut({}, 3)", "I({} > 1)", "ifelse({} > 1, 'hi', 'lo')", "is.na({}):g"]


@allow_warnings
@settings(max_examples=150)
@given(st.builds(str.format, st.sampled_from(wrappers), sound_numbers))
def test_a_sound_term_fits_and_scores_each_row_on_its_own(term):
    fit = nb.naive_bayes(f"y ~ {term}", DATA)
    posteriors = fit.predict(DATA, "raw")
    assert (fit.nobs, list(fit.tables)) == (len(DATA), [term])
    np.testing.assert_allclose(posteriors.sum(axis=1, skipna=False), 1)
    np.testing.assert_allclose(fit.predict(DATA[7:8], "raw"), posteriors[7:8], atol=1e-12)

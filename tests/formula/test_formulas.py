import pickle

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.support import close, mixed

DATA, NEW = mixed(200), mixed(40, seed=9)


def raw(formula, data=DATA, new=NEW):
    return nb.naive_bayes(formula, data).predict(new, "raw")


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        (".", "x z n f"),
        (". - z", "x n f"),
        (". - (z + f)", "x n"),
        ("f + .", "f x z n"),
        ("x + x + `x` + Q('x')", "x"),
        ("x + z - x", "z"),
        ("x + z - (x + z - z) + n", "z n"),
        ("x + (z + x - x)", "x z"),
        (". - c(x, z)", "n f"),
        (". - c('x', 'f')", "z n"),
        (". - y", "x z n f"),
        ("d$x + d$`z`", "x z"),
        ("1 + x", "x"),
        ("x - 1", "x"),
        ("0 + x\n + z", "x z"),
        (". - z + log(z)", "x n f log(z)"),
        ("f:factor(n) + factor(n):f", "factor(n):f"),
    ],
)
def test_terms(right, terms):
    assert list(nb.naive_bayes(f"y ~ {right}", DATA).tables) == terms.split()


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("log(z)", lambda d: np.log(d.z)),
        ("log(z, base = 3)", lambda d: np.log(d.z) / np.log(3)),
        ("log2(z)", lambda d: np.log2(d.z)),
        ("log10(z)", lambda d: np.log10(d.z)),
        ("log1p(n)", lambda d: np.log1p(d.n)),
        ("exp(x)", lambda d: np.exp(d.x)),
        ("sqrt(abs(x))", lambda d: np.sqrt(np.abs(d.x))),
        ("round(x, 1)", lambda d: d.x.round(1)),
        ("np.arctan2(x, z)", lambda d: np.arctan2(d.x, d.z)),
        ("I(-x^2)", lambda d: -(d.x**2)),
        ("I(2^-n)", lambda d: 2.0**-d.n),
        ("I(n^30)", lambda d: d.n.astype(float) ** 30),
        ("I(z * n %% 3)", lambda d: d.z * (d.n % 3)),
        ("I(x > 0)", lambda d: (d.x > 0).astype("boolean").mask(d.x.isna())),
        ("I(n > 2 & z < 5 | n == 0)", lambda d: (d.n > 2) & (d.z < 5) | (d.n == 0)),
        ("I(f == 'p')", lambda d: (d.f == "p").astype("boolean").mask(d.f.isna())),
        ("ifelse(n > 0, log(n), 0)", lambda d: np.log(d.n.clip(lower=1))),
        ("as.factor(pmin(n, 3))", lambda d: pd.Categorical(d.n.clip(upper=3))),
        ("scale(x)", lambda d: (d.x - DATA.x.mean()) / DATA.x.std()),
        ("cut(z, c(0, 2, 5))", lambda d: pd.cut(d.z, [0, 2, 5])),
    ],
)
def test_a_term_equals_its_column_in_training_and_in_new_data(term, values):
    fit = nb.naive_bayes(f"y ~ {term}", DATA)
    plain = nb.naive_bayes("y ~ v", DATA.assign(v=values))
    np.testing.assert_allclose(fit.tables[term], plain.tables["v"], 1e-9, 1e-12)
    close(fit.predict(NEW, "raw"), plain.predict(NEW.assign(v=values), "raw"))


def test_the_outer_bins_of_cut_are_open():
    fit = nb.naive_bayes("y ~ cut(z, 3)", DATA)
    ends = {"z": [DATA["z"].min(), DATA["z"].max()]}
    close(fit.predict({"z": [-1e9, 1e9]}, "raw"), fit.predict(ends, "raw"))


def test_the_response_may_be_a_term():
    fit = nb.naive_bayes("I(z > 4) ~ . - y", DATA)
    assert (fit.levels, list(fit.tables)) == ([False, True], ["x", "n", "f"])


@pytest.mark.parametrize(
    "name", ["class", "lambda", "a.b", "größe", "长度", "a b", "2x", "a`b", "1/0", "x + z", "I(x)"]
)
def test_a_name_is_data(name):
    data, new = (frame[["y", "z"]].rename(columns={"z": name}) for frame in (DATA, NEW))
    escaped = name.replace("`", "\\`")
    spellings = [".", f"`{escaped}`", f'Q("{name}")', f"I(`{escaped}` * 2)"]
    for spelling in spellings + [name] * name.replace(".", "").isalpha():
        close(raw(f"y ~ {spelling}", data, new), raw("y ~ z"))


def halved(values):
    return values / 2


def test_the_callers_function_is_used_and_pickled():
    fit = pickle.loads(pickle.dumps(nb.naive_bayes("y ~ halved(z)", DATA)))
    close(fit.tables["halved(z)"], nb.naive_bayes("y ~ z", DATA).tables["z"] / 2)
    close(fit.predict(NEW, "raw"), raw("y ~ z"))


def centred(values):
    return values - values.mean()


@pytest.mark.parametrize("term", ["I(z - np.mean(z))", "I(z / max(z))", "centred(z)"])
def test_a_term_must_be_row_by_row(term):
    with pytest.raises(nb.DataError, match="scale"):
        nb.naive_bayes(f"y ~ {term}", DATA)


def test_a_bare_name_is_never_the_callers_variable():
    with pytest.raises(nb.DataError, match="no column 'NEW'"):
        nb.naive_bayes("y ~ I(z * NEW)", DATA)


def test_a_result_that_is_not_finite_names_term_and_row():
    fit = nb.naive_bayes("y ~ log(z)", DATA)
    with pytest.raises(nb.DataError, match=r"'log\(z\)'.*row 'bad'"):
        fit.predict(pd.DataFrame({"z": [1, np.nan, -1]}, ["good", "blank", "bad"]))


def test_two_functions_of_one_column_are_said_to_count_twice():
    with pytest.warns(nb.BayesnbWarning, match="'z' counts twice"):
        nb.naive_bayes("y ~ z + log(z)", DATA)


@pytest.mark.parametrize("right", ["x - z", ". - log(z)", "- z + .", "f:factor(n) - f"])
def test_a_subtraction_without_effect_is_named(right):
    with pytest.warns(nb.BayesnbWarning, match="Subtracting .* had no effect"):
        nb.naive_bayes(f"y ~ {right}", DATA)


def test_a_number_that_may_be_a_column_is_not_taken_for_the_intercept():
    headerless = DATA.set_axis(range(5), axis=1)[[1, 2, 0]]
    with pytest.raises(nb.DataError, match="`1` in backticks"):
        nb.naive_bayes("`0` ~ . - 1", headerless)
    assert list(nb.naive_bayes("`0` ~ . - `1` - 0", headerless).tables) == [2]


def test_a_frame_s_name_before_a_column_is_dropped():
    close(raw("train$y ~ log(train$z) + f"), raw("y ~ log(z) + f"))
    with pytest.raises(nb.DataError, match="one data set"):
        raw("train$y ~ test$z")


@pytest.mark.parametrize("method", [nb.naive_bayes, nb.lda])
@pytest.mark.parametrize("name", ["words", "poly", "nchar", "trunc", "seq", "ordered"])
def test_the_callers_function_comes_before_a_built_in_one_with_a_common_name(
    name, method, monkeypatch
):
    monkeypatch.setitem(globals(), name, halved)
    fit = pickle.loads(pickle.dumps(method(f"y ~ {name}(z)", DATA)))
    assert list(fit.tidy()["estimate"]) == list(method("y ~ I(z / 2)", DATA).tidy()["estimate"])


def test_numpy_s_function_of_the_same_name_does_not(monkeypatch):
    want = nb.lda("y ~ poly(z, 2)", DATA).means
    monkeypatch.setitem(globals(), "poly", np.poly)
    close(nb.lda("y ~ poly(z, 2)", DATA).means, want)

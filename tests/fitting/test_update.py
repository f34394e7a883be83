"""`update` gives the fit to all the rows, and leaves the first fit alone."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import bayesnb as nb
from bayesnb.families import binned
from tests.catalogue import SPECS, allow_warnings, each_spec, pieces, varied
from tests.support import close

DATA, NEW = varied(600), varied(100, seed=5)


def raw(fit, new=NEW):
    return fit.predict(new, type="raw")


@each_spec(lambda spec: not spec.learns)
def test_a_new_class_and_level_arrive(spec):
    late = (DATA["y"] == "a") | (DATA["f"] == "p")
    first = spec.fit(DATA[~late])
    before = repr(first)
    updated = first.update(DATA[late][:50]).update(pieces(DATA[late][50:], 90))
    close(raw(updated), spec.raw(DATA, NEW))
    assert (type(updated), updated.nobs) == (type(first), spec.fit(DATA).nobs)
    assert repr(first) == before


@each_spec()
def test_no_more_rows(spec):
    fit = spec.fit(DATA)
    close(raw(fit.update(DATA[:0])), raw(fit))


def test_what_terms_learned_stays():
    first, more = DATA[:300], DATA[300:].assign(x=lambda d: 3 * d["x"], z=lambda d: d["z"] + 20)
    fit = nb.naive_bayes("y ~ scale(x) + z", first, family={"z": binned(4)}).update(more)
    both = pd.concat([first, more])
    scaled = (both["x"] - first["x"].mean()) / first["x"].std()
    close(fit.tables["scale(x)"], scaled.groupby(both["y"]).agg(["mean", "std"]))
    bins = pd.cut(both["z"], [-np.inf, *first["z"].quantile([0.25, 0.5, 0.75]), np.inf])
    close(fit.tables["z"], pd.crosstab(both["y"], bins, normalize="index"))


def test_the_weights_column_and_the_subset_apply_again():
    data, options = DATA.assign(w=DATA.index % 3), {"weights": "w", "subset": "n > 1"}
    updated = nb.naive_bayes("y ~ .", data[:200], **options).update(data[200:])
    close(raw(updated), raw(nb.naive_bayes("y ~ .", data, **options)))


def test_x_and_y_with_weights():
    x, y, weights = sparse.csr_array(DATA[["n", "b"]].to_numpy(float)), DATA["y"], DATA["z"]
    first = nb.naive_bayes(x[:200], y[:200], family="multinomial", weights=weights[:200])
    whole = nb.naive_bayes(x, y, family="multinomial", weights=weights)
    close(raw(first.update(x[200:], y[200:], weights=weights[200:]), x), raw(whole, x))
    with pytest.raises(TypeError, match=r"update\(x, y\)"):
        first.update(x)


def test_a_contingency_table():
    table = nb.datasets.titanic()
    assert nb.naive_bayes("Survived ~ .", table).update(table).counts.tolist() == [2980, 1422]


@pytest.mark.parametrize("prior", [None, "uniform", "smoothed", [3, 2, 1]])
def test_priors_follow_their_rule(prior):
    fits = [nb.naive_bayes("y ~ f", x, prior, laplace=5) for x in (DATA[:100], DATA)]
    close(fits[0].update(DATA[100:]).apriori, fits[1].apriori)


def test_a_prior_in_level_order_stays_with_its_classes():
    more = DATA.assign(y=pd.Categorical(DATA["y"], ["c", "b", "a"]))
    fit = nb.naive_bayes("y ~ x", DATA, prior=[0.7, 0.2, 0.1]).update(more)
    assert fit.apriori.to_dict() == pytest.approx({"a": 0.7, "b": 0.2, "c": 0.1})


def test_a_new_class_needs_a_prior():
    fit = nb.naive_bayes("y ~ x", DATA[DATA["y"] != "c"], prior={"a": 1, "b": 1})
    with pytest.raises(nb.DataError, match="prior.*'c'"):
        fit.update(DATA)


@allow_warnings
@pytest.mark.parametrize("dtype", [float, "string"])
@pytest.mark.parametrize("column", ["x", "f"])
def test_a_column_that_was_all_missing_fills(column, dtype):
    first = DATA[:300].assign(**{column: pd.Series(index=range(300), dtype=dtype)})
    whole = DATA.assign(**{column: DATA[column].mask(DATA.index < 300)})
    close(
        raw(nb.naive_bayes("y ~ .", first).update(DATA[300:])), raw(nb.naive_bayes("y ~ .", whole))
    )
    assert SPECS["binned"].fit(first).update(DATA[300:]).nobs == 600


def test_a_column_that_turns_to_text():
    with pytest.raises(nb.DataError, match="'z' holds text"):
        nb.naive_bayes("y ~ .", DATA).update(DATA.assign(z="tall"))


def test_large_kernel_fits_stay_within_their_bound():
    data = varied(60_000).sort_values("z")
    fit = nb.naive_bayes("y ~ z", data[:20_000], kernel=True)
    for piece in pieces(data[20_000:], 8000):
        fit = fit.update(piece)
    new = data.groupby("y")["z"].quantile(np.linspace(0.01, 0.99, 200)).to_frame()
    close(raw(fit, new), raw(nb.naive_bayes("y ~ z", data, kernel=True), new), 0.01)

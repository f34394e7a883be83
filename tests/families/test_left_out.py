"""Leave-one-out by formula, against a fit to the other rows, where the repairs come into play."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import bayesnb as nb
from bayesnb.evaluate.held_out import HeldOut
from bayesnb.families import binned, categorical, kde
from tests.catalogue import allow_warnings
from tests.support import close

pytestmark = allow_warnings
ROWS = 48
RANDOM = np.random.RandomState(0)
Y, WEIGHTS = np.arange(ROWS) % 3, 0.7 + np.arange(ROWS) % 4 * 0.9


def with_gaps(frame):
    """Some cells are missing, and all of class 2's in the last column."""
    frame = frame.mask(RANDOM.rand(*frame.shape) < 0.08)
    frame[frame.columns[-1]] = frame[frame.columns[-1]].mask(Y == 2)
    return frame


NUMBERS = with_gaps(
    pd.DataFrame(
        {
            "plain": RANDOM.normal(Y),
            "isolated": RANDOM.standard_cauchy(ROWS),
            "tied": RANDOM.poisson(0.6 + Y).astype(float),
            "no spread": RANDOM.normal(size=ROWS) * (Y > 0),
            "constant": 1.0,
            "absent": RANDOM.normal(Y),
        }
    )
)
LABELS = with_gaps(pd.DataFrame(RANDOM.zipf(1.6, (ROWS, 3)) + Y[:, None]).astype(str))
DECLARED = LABELS.astype(pd.CategoricalDtype(LABELS.stack().dropna().unique()))
COUNTS = with_gaps(pd.DataFrame(RANDOM.poisson(2 / np.arange(1, 41) ** 1.3, (ROWS, 40))))
COUNTS.insert(0, "nearly always", np.arange(ROWS) != 4)
COUNTS = COUNTS.astype(float)
CASES = {
    "normal": (NUMBERS, {}),
    "kernel": (NUMBERS, {"kernel": True, "adjust": 1.3}),
    "silverman": (NUMBERS, {"kernel": True, "bw": "silverman"}),
    "given bandwidth": (NUMBERS, {"family": kde(bw=0.4)}),
    "triangular": (NUMBERS, {"kernel": "triangular"}),
    "rectangular": (NUMBERS, {"kernel": "rectangular"}),
    "bins": (NUMBERS, {"family": binned([-9, -3, -1, 0, 1, 2, 3, 5]), "laplace": 1}),
    "rare levels": (LABELS, {}),
    "smoothed": (LABELS, {"laplace": 0.5}),
    "declared": (DECLARED, {}),
    "declared and smoothed": (DECLARED, {"family": categorical(m=2)}),
    **{
        f"{family}, laplace {laplace}": (COUNTS, {"family": family, "laplace": laplace})
        for family in ("poisson", "bernoulli", "multinomial", "complement")
        for laplace in (0, 1)
    },
}


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["", "weights"])
@pytest.mark.parametrize("case", CASES)
def test_it_equals_refitting_and_refits_few_rows(case, weights, monkeypatch):
    x, options = CASES[case]
    refitted, add = [], HeldOut._add
    monkeypatch.setattr(HeldOut, "_add", lambda *given: refitted.append(add(*given)))
    got = nb.cross_validate(x, Y, "loo", weights=weights, **options).posterior
    assert len(refitted) < 5
    for row in range(ROWS):
        others = np.arange(ROWS) != row
        own = None if weights is None else weights[others]
        fit = nb.naive_bayes(x[others], Y[others], weights=own, **options)
        tolerance = 0.002 if "kde" in fit.families.values() else 1e-9
        close(got.iloc[[row]], fit.predict(x.iloc[[row]], "raw"), tolerance)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("family", ["multinomial", "bernoulli", "complement"])
@pytest.mark.parametrize(("term", "laplace"), [("text", 0), ("text", 1), ("text, min_docs=3", 1)])
def test_a_text_takes_its_rare_words_with_it(term, laplace, family, weights, monkeypatch):
    words = np.random.RandomState(1).zipf(1.5, (ROWS, 7)) + Y[:, None]
    texts = [" ".join(f"w{word}" for word in row) for row in words]
    data = pd.DataFrame({"y": Y, "text": [None, "", *texts[2:]], "w": WEIGHTS})
    formula, options = f"y ~ words({term})", {"family": family, "laplace": laplace}
    monkeypatch.setattr(HeldOut, "_add", pytest.fail)
    got = nb.cross_validate(formula, data, "loo", weights=weights, **options).posterior
    for row in range(ROWS):
        fit = nb.naive_bayes(formula, data.drop(row), weights=weights, **options)
        close(got.iloc[[row]], fit.predict(data.iloc[[row]], "raw"))


@pytest.mark.parametrize("family", ["poisson", "bernoulli", "multinomial"])
def test_a_sparse_matrix_gives_the_same(family):
    x, trains = COUNTS.fillna(0).to_numpy(), np.arange(ROWS) % 7 > 0
    results = (
        nb.cross_validate(z, Y, "loo", family=family, weights=trains * 1.0)
        for z in (x, csr_array(x))
    )
    close(*(result.posterior for result in results))


def test_a_condensed_kernel_sample_equals_refitting():
    y = np.arange(12_000) % 2
    x = pd.DataFrame({"x": RANDOM.standard_t(3, len(y)) + y})
    got = nb.cross_validate(x, y, "loo", kernel=True).posterior
    for row in x["x"].argsort().to_numpy()[[0, 1, 20, 500, 6000, -300, -9, -1]]:
        fit = nb.naive_bayes(x.drop(row), np.delete(y, row), kernel=True)
        close(got.iloc[[row]], fit.predict(x.iloc[[row]], "raw"), 0.002)

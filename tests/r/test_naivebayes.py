import pytest

import bayesnb as nb
from bayesnb import r
from tests.support import close, r_output, reference_data

IN_R = r_output("naivebayes_calls")
FITS = {
    "plain": lambda d: r.naive_bayes("Exer ~ .", d, laplace=0.5),
    "poisson": lambda d: r.naive_bayes("factor(low) ~ age + ptl + ftv", d, usepoisson=True),
    "poisson_laplace": lambda d: r.naive_bayes(
        d.iloc[:, 1:], d["Eth"], [0.3, 0.7], 2, usepoisson=True
    ),
    "kernel": lambda d: r.naive_bayes(
        "sex ~ index + RW + sp", d, usekernel=True, usepoisson=True, adjust=2
    ),
}


@pytest.mark.parametrize("name", IN_R)
def test_families_and_posteriors_are_those_of_naivebayes(name):
    want = IN_R[name]
    frame = reference_data(want["data"])
    fit = FITS[name](frame[frame.index % 3 != 2])
    families = {
        k: x.lower().replace("bernoulli", "categorical") for k, x in want["families"].items()
    }
    assert dict(fit.families) == families
    got = r.predict(fit, frame.loc[want["rows"]], type="prob")
    close(got, want["posterior"], 1e-3 if name == "kernel" else 1e-9)


def test_whole_numbers_with_a_gap_are_counts_once_they_are_integers():
    pima = reference_data("pima")
    with pytest.warns(nb.BayesnbWarning, match="usepoisson had no effect.*Int64"):
        r.naive_bayes("type ~ bp", pima, usepoisson=True)
    fit = r.naive_bayes("type ~ bp + log(age)", pima.astype({"bp": "Int64"}), usepoisson=True)
    assert dict(fit.families) == {"bp": "poisson", "log(age)": "gaussian"}
    assert fit.call == "naive_bayes('type ~ bp + log(age)', data, usepoisson=True)"

"""The public API against R's committed outputs; tests/reference/ has the scripts behind them."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import bayesnb as nb
from tests.reference.random_data import differences
from tests.support import close, r_output, reference_data

KERNEL_TOLERANCE = 0.002
KERNELS = list(r_output("density")["small"]["y"])
RULES = list(r_output("density")["small"]["bw"])


def cases(*outputs, prefix=""):
    found = {
        f"{output}-{name}": case for output in outputs for name, case in r_output(output).items()
    }
    chosen = {name: case for name, case in found.items() if name.split("-")[1].startswith(prefix)}
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


def split(case):
    """Two rows in three to train on, and the held-out rows that R predicted."""
    data = reference_data(case["data"])
    return data[data.index % 3 != 2], data.loc[case["rows"]]


@cases("e1071", "klaR", "naivebayes")
def test_posteriors(case):
    train, test = split(case)
    fit = nb.naive_bayes(case["formula"], train, **case["options"])
    posterior = fit.predict(test, type="raw", threshold=case["threshold"])
    assert list(posterior) == case["classes"]
    close(posterior, case["posterior"], KERNEL_TOLERANCE if "kernel" in case["options"] else 1e-9)


def test_a_contingency_table():
    fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
    posterior = fit.predict(nb.datasets.titanic().reset_index(), type="raw")
    close(posterior, r_output("titanic")["posterior"])


@pytest.mark.filterwarnings("ignore:No term's family takes laplace")
def test_random_mixed_data():
    found = differences()
    assert len(found) == 200
    assert found[~(found < 1e-9)].to_dict() == {}


@pytest.mark.parametrize("holder", [pd.DataFrame, np.asarray, sparse.csr_array])
@cases("count_matrices")
def test_count_matrices(case, holder):
    train, test = split(case)
    x, new = (holder(part[case["columns"]].astype(float)) for part in (train, test))
    fit = nb.naive_bayes(x, train[case["response"]], **case["options"])
    close(fit.predict(new, type="raw"), case["posterior"])


@pytest.mark.filterwarnings("ignore:No term's family takes laplace")
@cases("terms")
def test_terms_give_the_tables_of_r_and_reuse_what_they_learned(case):
    data = reference_data(case["data"])
    fit = nb.naive_bayes(case["formula"], data, laplace=1)
    close(fit.counts, case["counts"])
    for table, want in zip(fit.tables.values(), case["tables"], strict=True):
        np.testing.assert_allclose(table, want, rtol=1e-9)
    close(fit.predict(data.loc[case["rows"]], type="raw"), case["posterior"])


@cases("discriminant")
def test_discriminant_posteriors_and_means(case):
    train, test = split(case)
    fit = getattr(nb, case["method"])(case["formula"], train, **case["options"])
    close(fit.predict(test, type="raw"), case["posterior"], 1e-8)
    np.testing.assert_allclose(fit.means, case["means"], rtol=1e-9, atol=1e-12)


@cases("discriminant", prefix="lda")
def test_linear_discriminants_up_to_sign(case):
    train, test = split(case)
    fit = nb.lda(case["formula"], train, **case["options"])
    close(fit.proportion_of_trace, case["proportion_of_trace"], 1e-8)
    signs = np.sign((np.asarray(fit.scaling) * case["scaling"]).sum(axis=0))
    np.testing.assert_allclose(fit.scaling * signs, case["scaling"], rtol=1e-6)
    close(fit.scores(test) * signs, case["scores"], 1e-7)


def density_of(case, **options):
    """The density of a whole column, as the first of two classes that both have it."""
    x = reference_data(case["data"])[case["column"]]
    data = pd.DataFrame({"x": np.tile(x, 2), "y": np.repeat(["a", "b"], len(x))})
    return nb.naive_bayes("y ~ x", data, **options).tables["x"]["a"]


@pytest.mark.parametrize("kernel", KERNELS)
@cases("density")
def test_density(case, kernel):
    density, want = density_of(case, kernel=kernel), case["y"][kernel]
    assert density.n == case["n"]
    close(density.x, np.linspace(*case["range"], 512), 1e-6)
    close(density.y[::16], want, KERNEL_TOLERANCE * max(want))


@pytest.mark.parametrize("rule", RULES)
@cases("density")
def test_bandwidth_rules(case, rule):
    # R's searches bin coarsely, from an origin of 0, and stop early; see the next test.
    tolerance = 1e-9 if rule.startswith("nrd") else 0.045
    found = density_of(case, kernel=True, bw=rule).bw
    assert found == pytest.approx(case["bw"][rule], rel=tolerance)


@cases("density")
def test_bandwidth_searches_find_what_r_finds_when_run_to_convergence(case):
    found = {rule: density_of(case, kernel=True, bw=rule).bw for rule in case["converged_bw"]}
    assert found == pytest.approx(case["converged_bw"], rel=0.005)


@cases("sort_order")
def test_text_labels_sort_as_in_english(case):
    labels = sorted(case) * 2
    assert (
        list(nb.naive_bayes("factor(y) ~ x", {"y": labels, "x": range(len(labels))}).levels) == case
    )

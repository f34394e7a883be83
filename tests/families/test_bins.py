import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import bayesnb as nb
from bayesnb.families import binned
from bayesnb.families.edges import quantile_edges
from bayesnb.summaries.points import Points
from tests.catalogue import pieces
from tests.support import close, reference_data


def bins_of(x, bins, y=None, **options):
    y = np.arange(len(x)) % 2 if y is None else y
    return nb.naive_bayes({"x": x}, y, family=binned(bins), **options).tables["x"]


def test_the_outer_bins_are_open():
    fit = nb.naive_bayes({"x": [0, 0, 0, 0, 0, 0, 5, 9]}, list("aaaaaabb"), family=binned(2))
    assert fit.tables["x"].columns.tolist() == ["(-Inf,0]", "(0,Inf)"]
    assert fit.predict({"x": [-100, 0, 1e-9, 100]}).tolist() == list("aabb")


@pytest.mark.parametrize(
    ("heap", "sizes"),
    [(-5, [900, 25, 25, 25, 25]), (999, [25, 25, 25, 25, 900]), (49.5, [25, 25, 900, 25, 25])],
)
def test_a_heap_gets_one_bin_and_the_rest_share_the_others(heap, sizes):
    x = np.append(np.arange(100.0), np.full(900, heap))
    close(bins_of(x, 5, np.zeros(1000, int)).iloc[0] * 1000, sizes)


def test_few_distinct_values_get_a_bin_each():
    table = bins_of([1] * 50 + [2] * 3 + [7] * 47, 10)
    assert table.columns.tolist() == ["(-Inf,1]", "(1,2]", "(2,Inf)"]


@pytest.mark.parametrize("bins", [2, 3, 4, 10])
def test_symmetric_bins_are_the_same_for_negated_values(bins):
    random = np.random.default_rng(0)
    glass = reference_data("glass").select_dtypes("number")
    samples = [*glass.to_numpy().T, np.arange(21.0), *random.poisson(6, (50, 41)).astype(float)]
    for x in samples:
        codes, mirrored = (
            np.searchsorted(quantile_edges(Points(v), bins, True), v) for v in (x, -x)
        )
        assert codes.max() > 0
        assert (codes == mirrored.max() - mirrored).all()


def plain_mdl(x, y):
    """Fayyad and Irani's rule, as their paper states it."""

    def bits(labels):
        return entropy(np.unique(labels, return_counts=True)[1], base=2)

    values = np.unique(x)
    cuts = (values[1:] + values[:-1]) / 2
    costs = [(x <= c).mean() * bits(y[x <= c]) + (x > c).mean() * bits(y[x > c]) for c in cuts]
    if not costs:
        return []
    cut = cuts[np.argmin(np.round(costs, 10))]
    left = x <= cut
    whole, low, high = (len(set(labels)) * bits(labels) for labels in (y, y[left], y[~left]))
    delta = np.log2(3 ** len(set(y)) - 2) - (whole - low - high)
    if bits(y) - min(costs) <= (np.log2(len(x) - 1) + delta) / len(x):
        return []
    return [*plain_mdl(x[left], y[left]), cut, *plain_mdl(x[~left], y[~left])]


@pytest.mark.parametrize("column", ["RI", "Mg", "Al", "Si", "Ba"])
def test_supervised_bins_follow_the_paper(column):
    glass = reference_data("glass")
    x, y = glass[column].to_numpy(), glass["type"].cat.codes.to_numpy()
    by_hand = pd.crosstab(y, np.searchsorted(plain_mdl(x, y), x), normalize="index")
    close(bins_of(x, "mdl", y), by_hand)


def test_supervised_bins_take_weights_and_sorted_chunks():
    iris = nb.datasets.iris().assign(w=np.arange(150) % 3 + 1)
    formula, family = "Species ~ Sepal.Length + Petal.Width", binned("mdl")
    repeated = nb.naive_bayes(formula, iris.loc[iris.index.repeat(iris["w"])], family=family)
    for data in iris, pieces(iris.astype({"Species": str})[::-1], 20):
        fit = nb.naive_bayes(formula, data, family=family, weights="w")
        for name, table in repeated.tables.items():
            assert fit.tables[name].columns.tolist() == table.columns.tolist()
            close(fit.tables[name], table)


def test_cross_validation_learns_supervised_bins_in_each_fold():
    iris, folds = nb.datasets.iris(), np.arange(150) % 3
    result = nb.cross_validate("Species ~ .", iris, folds, family=binned("mdl"))
    fit = nb.naive_bayes("Species ~ .", iris[folds != 1], family=binned("mdl"))
    close(result.posterior[folds == 1], fit.predict(iris[folds == 1], "raw"))

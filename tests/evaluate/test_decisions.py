import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.support import mixed

DATA = mixed(300)
FIT = nb.naive_bayes("y ~ .", DATA)
POSTERIOR = FIT.predict(DATA, "raw")
COSTS = pd.DataFrame([[-1, 2, 9], [1, 0, 3], [2, 1, 0]], list("abc"), list("abc"))


def test_each_row_gets_the_class_of_least_expected_cost():
    want = POSTERIOR.apply(lambda row: (COSTS * row).sum(axis=1).idxmin(), axis=1).tolist()
    assert want != FIT.predict(DATA).tolist()
    named_the_other_way = COSTS.T.rename_axis(index="actual", columns="predicted")
    for costs in (COSTS, COSTS.iloc[::-1, [1, 2, 0]], COSTS.to_numpy(), named_the_other_way):
        assert nb.classify(POSTERIOR, costs=costs).tolist() == want


def test_equal_costs_give_the_most_probable_class_and_ties_the_first():
    assert nb.classify(POSTERIOR, costs=1 - np.eye(3)).tolist() == FIT.predict(DATA).tolist()
    tied = pd.DataFrame([[0.1, 0.45, 0.45]], columns=list("abc"))
    assert nb.classify(tied, costs=1 - np.eye(3)).tolist() == ["b"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, TypeError, "costs="),
        ({"positive": "a", "costs": COSTS}, TypeError, "costs="),
        ({"cutoff": 0.2, "costs": COSTS}, TypeError, "costs="),
        ({"costs": COSTS.to_dict()}, TypeError, "not a mapping"),
        ({"costs": COSTS.rename({"c": "C"})}, nb.DataError, "rows are 'a', 'b', 'C'"),
        ({"costs": [[0, 1], [1, 0]]}, nb.DataError, r"shape is \(2, 2\)"),
        ({"costs": COSTS.where(COSTS > 0)}, nb.DataError, "none missing"),
        ({"costs": "high"}, nb.DataError, "table of numbers"),
    ],
)
def test_bad_costs_name_the_cause(options, error, message):
    with pytest.raises(error, match=message):
        nb.classify(POSTERIOR, **options)

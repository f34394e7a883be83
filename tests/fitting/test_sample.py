import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.core.errors import Notes
from bayesnb.fitting.sample import bounded_sample
from bayesnb.fitting.train import prepare
from tests.catalogue import pieces

ROWS = 20_000
SORTED = pd.DataFrame(
    {
        "y": np.repeat(["a", "b", "rare"], [12_000, 7_990, 10]),
        "x": np.arange(ROWS) * 1.0,
        "late": [None] * 15_000 + ["u", "v"] * 2_500,
    }
)


def sample(data):
    return bounded_sample(
        *prepare(nb.NaiveBayesFit.method, "y ~ x + late", data, {}, Notes()), 2000
    )


@pytest.mark.parametrize("data", [SORTED, pieces(SORTED, 150), pieces(SORTED, 7000)])
def test_it_is_bounded_repeatable_and_fair_to_a_sorted_file(data):
    rows = sample(data)
    x = np.asarray(rows.table.column("x"))
    assert 1950 < len(x) < 2060
    assert np.array_equal(x, sample(data).table.column("x"))
    tenths = np.bincount((x // 2000).astype(int), rows.weights) / rows.weights.sum()
    assert np.abs(tenths - 0.1).max() < 0.025
    assert rows.table.factors(["late"])[0].levels.labels == ("u", "v")
    # The rare class is kept whole, at a weight that leaves its share as it was.
    assert np.bincount(rows.labels.codes)[2] == 10
    assert rows.weights[rows.labels.codes == 2].sum() == pytest.approx(1)

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from bayesnb.data.columns import read_factor
from bayesnb.fitting.pair_information import conditional_information
from bayesnb.summaries.groups import Groups
from tests.support import close


@pytest.mark.parametrize("rows", [30, 30_000])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    "levels", [[2, 2], [3, 150, 2, 1, 0, 5, 2, 130, 4], [2] * 9, [1] * 8, [0, 4]], ids=str
)
def test_each_pair_gains_its_mutual_information_within_classes(levels, is_weighted, rows):
    random = np.random.default_rng(0)
    classes, shared = random.integers(3, size=rows), random.integers(200, size=rows)
    weights = random.integers(1, 4, rows) if is_weighted else np.ones(rows, int)
    columns = []
    for j, count in enumerate(levels):
        codes = (shared + random.integers(2, size=rows) * (classes + j)) % max(count, 1)
        is_missing = (random.random(rows) < 0.1 * (j % 2)) | (count == 0)
        columns.append(pd.Categorical.from_codes(np.where(is_missing, -1, codes), range(count)))
    want = np.zeros((len(levels), len(levels)))
    for i, j in combinations(range(len(levels)), 2):
        for k in range(3):
            times = weights * ((classes == k) & columns[i].notna() & columns[j].notna())
            a, b = (columns[at].codes.repeat(times) for at in (i, j))
            want[i, j] += len(a) and len(a) * mutual_info_score(a, b) / weights.sum()
    groups = Groups(classes.astype(np.int8), weights.astype(float) if is_weighted else None, 3)
    close(conditional_information([read_factor(x, "x") for x in columns], groups), want + want.T)

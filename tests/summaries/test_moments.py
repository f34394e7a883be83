from functools import reduce

import numpy as np
import pytest

from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from tests.support import close


def moments(values, codes, weights=None, n_classes=3):
    values = np.array(values, dtype=float, ndmin=2)
    missing = np.isnan(values) if np.isnan(values).any() else None
    with np.errstate(all="ignore"):
        return Moments.of(values, missing, Groups(np.asarray(codes), weights, n_classes))


def merged(pieces):
    with np.errstate(all="ignore"):
        return reduce(Moments.merge, pieces)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("weighted", [False, True])
def test_merged_pieces_give_numpys_moments_at_a_large_offset(gaps, weighted):
    random = np.random.RandomState(0)
    x = np.where(random.rand(900) < gaps, np.nan, random.normal(size=900) + 1e9)
    codes = np.sort(random.randint(2, size=900))
    weights = random.randint(1, 4, 900).astype(float) if weighted else None
    pieces = [slice(start, start + 100) for start in range(0, 900, 100)]
    whole = merged(moments(x[at], codes[at], weights[at] if weighted else None) for at in pieces)
    times = weights.astype(int) if weighted else 1
    for k in range(2):
        own = x.repeat(times)[codes.repeat(times) == k] - 1e9
        close(
            [whole.mean[k, 0] - 1e9, whole.variance()[k, 0]],
            [np.nanmean(own), np.nanvar(own, ddof=1)],
            1e-6,
        )
    assert whole.count[2] == whole.mean[2] == whole.squares[2] == 0


@pytest.mark.parametrize("first", [0.1, np.nan])
def test_a_constant_has_exactly_no_spread(first):
    weights = np.linspace(0.1, 3, 1000)
    whole = merged(moments([first] + [0.1] * 999, [1] * 1000, weights) for _ in range(7))
    assert (whole.mean[1, 0], whole.squares[1, 0]) == (0.1, 0)


def test_an_outlier_of_tiny_weight_costs_no_digits():
    x, weights = np.r_[1e6, np.linspace(-1, 1, 999)], np.r_[1e-14, np.ones(999)]
    want = weights @ (x - np.average(x, weights=weights)) ** 2
    assert moments(x, [0] * 1000, weights).squares[0, 0] == pytest.approx(want, rel=1e-9)

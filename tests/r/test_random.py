import pickle

import numpy as np
import pandas as pd
import pytest

from bayesnb import r
from tests.support import close, r_output

DRAWS = r_output("random")


def draw(rng, case):
    if case["call"] != "sample":
        return getattr(rng, case["call"])(**case["arguments"])
    n, prob = case["n"], case["prob"]
    if prob is not None:
        prob = np.arange(1, n + 1) if prob == "ramp" else np.resize(prob, n)
    return rng.sample(range(1, n + 1), case["size"], case["replace"], prob)


@pytest.mark.parametrize("name", DRAWS)
def test_draws_are_those_of_r_and_leave_the_stream_where_r_does(name):
    want = DRAWS[name]
    rng = r.set_seed(want["seed"], want["kind"])
    values = draw(rng, want)
    close(values[:20], want["head"], 1e-13)
    close(values[-5:], want["tail"], 1e-13)
    close((values * (np.arange(1, len(values) + 1) % 97)).sum(), want["checksum"], 1e-8)
    assert rng.runif(1)[0] == want["after"]


@pytest.mark.parametrize("kind", [pd.Index, pd.Series, pd.Categorical, np.array, list, tuple])
def test_sample_returns_elements_and_keeps_a_pandas_type(kind):
    letters = list("abcde")
    drawn = r.set_seed(3).sample(kind(letters), 4)
    assert list(drawn) == [letters[at] for at in r.set_seed(3).sample(range(5), 4)]
    assert isinstance(drawn, np.ndarray if kind in (np.array, list, tuple) else kind)


def test_a_sequence_of_one_number_is_not_a_range():
    assert list(r.set_seed(1).sample([7], 3, replace=True)) == [7, 7, 7]


def test_generators_share_no_state_and_pickle_mid_stream():
    first, second = r.set_seed(5), r.set_seed(5)
    close(first.runif(3), second.runif(3), 0)
    close(pickle.loads(pickle.dumps(first)).rnorm(3), second.rnorm(3), 0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda rng: rng.sample(10), TypeError, "count from 1"),
        (lambda rng: rng.sample(np.int64(10), 2), TypeError, "count from 1"),
        (lambda rng: rng.sample(pd.DataFrame({"a": [1]})), TypeError, "df.index"),
        (lambda rng: rng.sample({1, 2}), TypeError, "not a set"),
        (lambda rng: rng.sample("abc"), TypeError, "not a str"),
        (lambda rng: rng.sample([1, 2], 3), ValueError, "replace=True"),
        (lambda rng: rng.sample([1, 2], 2, prob=[1, 0]), ValueError, "2 of 1"),
        (lambda rng: rng.sample([], 1, replace=True), ValueError, "empty"),
        (lambda rng: rng.sample([1, 2], -1), ValueError, "size"),
        (lambda rng: rng.sample([1, 2], prob=[1]), ValueError, "2 elements"),
        (lambda rng: rng.sample([1, 2], prob=[1, -1]), ValueError, "negative"),
        (lambda rng: rng.sample([1, 2], prob=[1, np.nan]), ValueError, "finite"),
        (lambda rng: rng.runif(1, 2, 1), ValueError, "min is above max"),
        (lambda rng: rng.rnorm(1, sd=-1), ValueError, "sd"),
        (lambda rng: rng.rnorm(1, mean=np.nan), ValueError, "mean"),
        (lambda rng: r.set_seed("1"), TypeError, "seed"),
        (lambda rng: r.set_seed(2**31), ValueError, "seed"),
        (lambda rng: r.set_seed(1, "rounding"), ValueError, "'Rounding'"),
    ],
)
def test_bad_calls_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call(r.set_seed(1))

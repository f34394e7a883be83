import numpy as np
import pandas as pd
import pytest

from bayesnb import DataError, datasets, r
from tests.support import close, r_output

IN_R = r_output("resampling")
SPECIES = datasets.iris()["Species"]
DRAWS = {
    "partition": lambda rng, y: rng.createDataPartition(y, 0.7, list=False) + 1,
    "partitions": lambda rng, y: rng.createDataPartition(y, 0.55, times=3, groups=4) + 1,
    "folds_3": lambda rng, y: rng.createFolds(y, 3),
    "folds_10": lambda rng, y: rng.createFolds(y),
}


def start(name):
    want = IN_R[name]
    y = pd.Categorical(want["y"], want["levels"]) if want["levels"] else want["y"]
    return want, r.set_seed(want["seed"], want["kind"]), y


def checksum(values):
    flat = np.asarray(values).ravel("F")
    return (flat * (np.arange(1, len(flat) + 1) % 97 + 1)).sum()


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("name", IN_R)
def test_splits_are_those_of_caret_and_leave_the_stream_where_it_does(name, draw):
    want, rng, y = start(name)
    assert checksum(DRAWS[draw](rng, y)) == want[draw]["checksum"]
    close(rng.runif(1)[0], want[draw]["after"], 1e-14)


@pytest.mark.parametrize(("method", "arguments"), [("cv", ()), ("repeated", (4, 3))])
@pytest.mark.parametrize("name", [name for name in IN_R if IN_R[name]["cv"]])
def test_folds_are_those_that_train_draws(name, method, arguments):
    want, rng, y = start(name)
    assert checksum(rng.trainFolds(y, *arguments)) == want[method]


def test_results_carry_the_labels_of_the_index():
    y = SPECIES.set_axis([f"row {150 - i}" for i in range(150)])
    positions = r.set_seed(1).createDataPartition(SPECIES)
    assert r.set_seed(1).createDataPartition(y).equals(y.index[positions])
    assert r.set_seed(1).createDataPartition(y, list=True)["Resample1"].equals(y.index[positions])
    assert r.set_seed(1).trainFolds(y).index.equals(y.index)
    folds = r.set_seed(1).createFolds(y)
    assert r.set_seed(1).createFolds(y, list=True)["Fold03"].equals(y.index[folds == 3])
    assert r.set_seed(1).createFolds(y, 10, True, True)["Fold10"].equals(y.index[folds != 10])


def test_a_constant_number_is_one_class():
    assert len(r.set_seed(1).createDataPartition([2.5] * 9, 0.5)) == 5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda rng: rng.createDataPartition(SPECIES, 70), ValueError, "p is a share"),
        (lambda rng: rng.createDataPartition(SPECIES[[0, 0, 60]]), DataError, "reset_index"),
        (lambda rng: rng.createDataPartition([1.0, np.nan, 2]), DataError, "missing or infinite"),
        (lambda rng: rng.createDataPartition(datasets.iris()), DataError, "one column"),
        (lambda rng: rng.createFolds(["a"]), DataError, "two or more rows"),
        (lambda rng: rng.createFolds(SPECIES, 1), ValueError, "k must be from 2"),
        (lambda rng: rng.createFolds(SPECIES, returnTrain=True), TypeError, "list=True"),
        (lambda rng: rng.trainFolds(SPECIES, repeats=0), ValueError, "repeats must be from 1"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call(r.set_seed(1))

"""Helpers that tests across the suite share."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from bayesnb.datasets.files import read_dataset

REFERENCE = Path(__file__).parent / "reference"


def close(got, want, tol=1e-9):
    """Assert the same shape and an absolute difference within `tol`. NaN is close to nothing."""
    got, want = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
    assert got.shape == want.shape, f"shape {got.shape}, not {want.shape}"
    np.testing.assert_allclose(got, want, rtol=0, atol=tol, equal_nan=False)


def mixed(rows=1000, seed=0):
    """Classes `y`; normal `x` and text `f`, with missing cells; positive `z`; a count `n`."""
    random = np.random.RandomState(seed)
    group = random.choice(3, rows, p=[0.4, 0.35, 0.25])
    favourite = np.where(random.rand(rows) < 0.4, group, random.choice(4, rows))
    frame = pd.DataFrame(
        {
            "y": np.array(["a", "b", "c"])[group],
            "x": random.normal(np.take([-1, 0, 1.5], group), np.take([1, 0.7, 1.4], group)),
            "z": random.gamma(2 + group, 1.5),
            "n": random.poisson(np.take([1.5, 4, 3], group)),
            "f": np.array(["p", "q", "r", "s"])[favourite],
        }
    )
    for column in ("x", "f"):
        frame[column] = frame[column].mask(random.rand(rows) < 0.06)
    return frame


def reference_data(name):
    """A shipped data set as a frame, or one of those in tests/reference/data."""
    if (REFERENCE / "data" / f"{name}.csv.gz").exists():
        return read_dataset(name, REFERENCE / "data")
    return read_dataset(name)


def r_output(name):
    """What R computed, by case, from tests/reference/expected."""
    results = json.loads((REFERENCE / "expected" / f"{name}.json").read_text(encoding="utf-8"))
    del results["versions"]
    return results

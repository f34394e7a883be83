"""Random data sets of any shape."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

import bayesnb as nb


@dataclass(frozen=True)
class Shape:
    kind: str = "normal"
    rows: int = 1_000_000
    predictors: int = 20
    classes: int = 5
    levels: int = 8
    missing: float = 0
    weighted: bool = False

    def __str__(self):
        return f"{self.rows:,} x {self.predictors:,}"


@dataclass
class Data:
    """`frame` is `x` with the response `y`, unless `x` is sparse."""

    x: object
    y: pd.Series
    frame: pd.DataFrame | None
    weights: np.ndarray | None = None

    @property
    def codes(self):
        return self.y.cat.codes.to_numpy()


def make(shape, seed=0):
    if shape.kind in ("iris", "mushrooms"):
        frame = getattr(nb.datasets, shape.kind)().rename(columns={"Species": "y", "class": "y"})
        frame = frame.drop(columns=["stalk-root", "veil-type"], errors="ignore")
        return Data(frame.drop(columns="y"), frame["y"], frame)
    random = np.random.default_rng(seed)
    codes = random.permutation(np.arange(shape.rows) % shape.classes)
    y = pd.Series(pd.Categorical.from_codes(codes, _labels("c", shape.classes)), name="y")
    if shape.kind in ("text", "presence"):
        return Data(_documents(shape, codes, random), y, None)
    x = pd.DataFrame({f"x{j}": _column(shape, j, codes, random) for j in range(shape.predictors)})
    if shape.missing:
        x = x.mask(random.random(x.shape) < shape.missing).copy()
    weights = random.integers(1, 4, shape.rows).astype(float) if shape.weighted else None
    return Data(x, y, pd.concat([x, y], axis=1), weights)


def _labels(prefix, count):
    return [f"{prefix}{i:04}" for i in range(count)]


def _column(shape, j, codes, random):
    kind = ("normal", "factor")[j % 2] if shape.kind == "mixed" else shape.kind
    shift = random.normal(0, 1.5 / shape.predictors**0.5, shape.classes)[codes]
    if kind == "count":
        return random.poisson(3 * np.exp(shift))
    values = shift + random.uniform(0.9, 1.1, shape.classes)[codes] * random.normal(size=len(codes))
    if kind in ("normal", "skewed"):
        return values if kind == "normal" else np.exp(values)
    levels = np.floor(values * shape.levels / 3).astype(int) % shape.levels
    factor = pd.Series(pd.Categorical.from_codes(levels, _labels("level", shape.levels)))
    if kind == "factor":
        return factor
    words = np.array(factor.cat.categories, dtype=object)[levels]
    return pd.Series(words, dtype=object if kind == "object" else "string[pyarrow]")


def _documents(shape, codes, random, words=50):
    """Word frequencies fall off as in real text, and each class favours its own."""
    ranks = (shape.predictors ** random.random((shape.rows, words))).astype(int)
    columns = (ranks + codes[:, None] * (random.random(ranks.shape) < 0.05)) % shape.predictors
    cells = (np.arange(shape.rows).repeat(words).astype(np.int32), columns.ravel().astype(np.int32))
    counts = sparse.csr_matrix((np.ones(columns.size), cells), (shape.rows, shape.predictors))
    return counts if shape.kind == "text" else counts.sign()

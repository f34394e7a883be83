"""Real data sets that come with packages, and random ones of any shape."""

import io
from dataclasses import dataclass
from functools import lru_cache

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
    as_text: bool = False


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

    @property
    def size(self):
        return "{:,} x {:,}".format(*self.x.shape)


def _of_statsmodels(name):
    from statsmodels import datasets

    return getattr(datasets, name).load_pandas().data


def _wine():
    from sklearn.datasets import load_wine

    return load_wine(as_frame=True).frame


def _affairs():
    return _of_statsmodels("fair").assign(affairs=lambda frame: frame["affairs"] > 0)


def _visits():
    return _of_statsmodels("randhie").assign(mdvis=lambda frame: frame["mdvis"].clip(upper=3))


# Each data set's loader and response.
REAL = {
    "iris": (nb.datasets.iris, "Species"),
    "wine": (_wine, "target"),
    "penguins": (nb.datasets.penguins, "species"),
    "house votes": (nb.datasets.house_votes84, "Class"),
    "breast cancer": (nb.datasets.breast_cancer, "diagnosis"),
    "1996 election": (lambda: _of_statsmodels("anes96"), "PID"),
    "German credit": (nb.datasets.german_credit, "credit_risk"),
    "affairs": (_affairs, "affairs"),
    "mushrooms": (
        lambda: nb.datasets.mushrooms().drop(columns=["stalk-root", "veil-type"]),
        "class",
    ),
    "doctor visits": (_visits, "mdvis"),
}


@lru_cache(maxsize=1)
def make(shape, seed=0):
    random = np.random.default_rng(seed)
    if shape.kind in REAL:
        load, response = REAL[shape.kind]
        frame = load().rename(columns={response: "y"}).astype({"y": "category"})
        if shape.as_text:
            frame = pd.read_csv(io.StringIO(frame.to_csv(index=False))).assign(y=frame["y"].array)
        return Data(frame.drop(columns="y"), frame["y"], frame)
    if shape.kind in ("messages", "documents"):
        return _texts(shape, random)
    codes = random.permutation(np.arange(shape.rows) % shape.classes)
    y = pd.Series(pd.Categorical.from_codes(codes, _labels("c", shape.classes)), name="y")
    if shape.kind in ("text", "presence"):
        return Data(_documents(shape, codes, random), y, None)
    x = pd.DataFrame({f"x{j}": _column(shape, j, codes, random) for j in range(shape.predictors)})
    if shape.missing:
        x = x.mask(random.random(x.shape) < shape.missing).copy()
    weights = random.integers(1, 4, shape.rows).astype(float) if shape.weighted else None
    return Data(x, y, pd.concat([x, y], axis=1), weights)


def _texts(shape, random):
    """Austen's paragraphs, drawn again and again: the start of one, or twenty of a book joined."""
    books, rows = nb.datasets.austen().groupby("book", observed=True)["text"], []
    for book, texts in books:
        drawn = random.choice(texts.to_numpy(object), (shape.rows // len(books), 20))
        rows += [(book, x[0][:80] if shape.kind == "messages" else " ".join(x)) for x in drawn]
    frame = pd.DataFrame(rows, columns=["y", "text"]).astype({"y": "category"})
    return Data(frame[["text"]], frame["y"], frame)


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

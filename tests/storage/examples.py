"""A model of every kind that a file can hold. Run as a module, it writes this version's files."""

import json
import pickle
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import bayesnb as nb
from bayesnb import r
from bayesnb.families import binned, categorical, kde
from bayesnb.storage.schema import FORMAT_VERSION
from tests.catalogue import SPECS, pieces, varied
from tests.storage.support import exponential, half

HERE = Path(__file__).parent


def with_text(frame):
    text = "Level_" + frame["f"] + ", " + frame["g"] + frame["n"].map(lambda n: f" Été{n}" * n)
    return frame.assign(text=text)


def _tangled():
    """Rows for which `auto_bayes` needs pairs and trees."""
    data = varied(900)
    odd = data["b"] ^ (data["g"] == "low") ^ (data["n"] > 2)
    data["y"] = data["y"].mask(odd & (data["z"] > 3), "c").mask(data["b"] & (data["f"] == "q"), "a")
    return data


def _correlated():
    """Rows for which it needs a density, and what a predictor adds beside the others."""
    data = varied(400)
    slopes = data["y"].map({"a": 1.0, "b": -1.0, "c": 0.2})
    return data.assign(z=data["z"] / 9 + slopes * data["x"], m=data["n"] + data["m"])


DATA, NEW = varied(60), with_text(pd.read_csv(HERE / "version_1" / "new.csv"))
OWN = {"functions": {"half": half}, "families": [exponential]}
_AWKWARD = DATA.assign(
    y=pd.Categorical(["lone", *DATA["y"][1:]], ["a", "b", "c", "lone", "unused"]),
    z=DATA["z"].mask(DATA["y"] == "a"),
    f=DATA["f"].mask(DATA["y"] == "b"),
    m=DATA["m"].mask(DATA["y"] == "b"),
    n=1,
    g=np.nan,
)
_DECLARED = DATA.assign(f=pd.Categorical(DATA["f"], [*"pq", "unused", *"rs"]))
_BY_NAME = {
    "z": kde(bw=0.7),
    "x": binned(3),
    "n": "poisson",
    "g": categorical(m=2, p={"low": 0.7, "high": 0.3}),
}
_OPTIONS = {"weights": "n", "subset": "z < 9", "na_action": "omit", "laplace": 0.5}
# Besides the catalogue's.
_MORE = {
    "e1071": lambda: r.naiveBayes("y ~ x + f", DATA, laplace=1),
    "klaR": lambda: r.NaiveBayes("y ~ x + f", DATA, usekernel=True),
    "options": lambda: nb.naive_bayes("y ~ x + f", DATA, {"a": 1, "b": 2, "c": 3}, **_OPTIONS),
    "by_name": lambda: nb.naive_bayes("y ~ .", DATA, family=_BY_NAME, weights=1 + DATA["z"]),
    "chunked_kde": lambda: nb.naive_bayes("y ~ x + z", pieces(DATA, 25), kernel=True),
    "awkward": lambda: nb.naive_bayes("y ~ x + z + n + f + m", _AWKWARD, family={"m": "poisson"}),
    "awkward_kde": lambda: nb.naive_bayes("y ~ x + n + g", _AWKWARD, kernel=True),
    "rda": lambda: nb.rda("y ~ x + z + f", _DECLARED, gamma=0.2, na_action="omit"),
    "linear_formula": lambda: nb.lda("y ~ poly(z, 2) + n * g", DATA),
    "wide_lda": lambda: nb.lda(
        "y ~ z + n + log(z) + I(z^2) + I(n^2) + sqrt(n) + I(n * z)", DATA[:6]
    ),
    "calibrated": lambda: nb.naive_bayes("y ~ .", DATA, calibrate=True),
    "unsmoothed_tan": lambda: nb.tan("y ~ x + f + g + b", DATA, laplace=0),
    "auto_bayes": lambda: nb.auto_bayes("y ~ .", _tangled()),
    "auto_density": lambda: nb.auto_bayes("y ~ x + z + n + m + f", _correlated()),
    "words": lambda: nb.naive_bayes("y ~ words(text, min_docs = 9) + x", with_text(DATA)),
    "present_words": lambda: nb.naive_bayes("y ~ words(text)", with_text(DATA), family="bernoulli"),
    "complement": lambda: nb.naive_bayes("y ~ n + m", DATA, family="complement", laplace=1),
    "own_code": lambda: nb.naive_bayes("y ~ half(x) + z", DATA, family={"z": exponential(1.0)}),
}
NAMES = [*SPECS, *_MORE]


@cache
def example(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", nb.BayesnbWarning)
        return SPECS[name].fit(DATA) if name in SPECS else _MORE[name]()


def answers(fit):
    return {
        "type": type(fit).__name__,
        "call": fit.call,
        "posteriors": fit.predict(NEW, "raw").to_numpy().tolist(),
        "updated": fit.update(NEW).predict(NEW, "raw").to_numpy().tolist(),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", nb.BayesnbWarning)
    folder = HERE / f"version_{FORMAT_VERSION}"
    folder.mkdir()
    for name in NAMES:
        example(name).save(folder / f"{name}.json")
    (folder / "own_code.pickle").write_bytes(pickle.dumps(example("own_code"), 4))
    recorded = json.dumps({name: answers(example(name)) for name in NAMES})
    folder.with_name(f"{folder.name}_answers.json").write_text(recorded + "\n")

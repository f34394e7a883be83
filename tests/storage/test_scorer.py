"""Another program can score from a file, by vignettes/model-file.rst."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.catalogue import allow_warnings
from tests.storage import scorer
from tests.storage.examples import NAMES, NEW, example
from tests.storage.support import saved, tolerance
from tests.support import close

ROWS = pd.concat([NEW, NEW[:2].assign(f="unseen"), NEW[:2].assign(x=np.nan)], ignore_index=True)


def scale(model, row):
    mean, sd = dict(model["formula"]["learned"])["scale(Q('x'))"]
    return (row["x"] - mean) / sd


def cut(model, row):
    inner = np.linspace(*dict(model["formula"]["learned"])["cut(Q('z'), 3.0)"], 4)[1:-1]
    (term,) = (term for term in model["terms"] if term["columns"] == ["cut(z, 3)"])
    return term["summary"]["levels"][0]["labels"][sum(row["z"] > inner)]


def poly(model, row):
    total, centres, links = dict(model["formula"]["learned"])["poly(Q('z'), 2.0)"]
    first = (row["z"] - centres[0]) / total**0.5 / links[0]
    return first, ((row["z"] - centres[1]) * first - links[0] / total**0.5) / links[1]


def product(model, row):
    labels = dict(model["formula"]["learned"])[".contrasts(Q('g'))"]
    return row["n"] * (labels.index(row["g"]) + 1 == 2)


def words(model, row):
    return None if pd.isna(row["text"]) else tuple(re.findall(r"\w\w+", row["text"].lower()))


# The other program's own translations of the expressions.
EXPRESSIONS = {
    "log(z)": lambda model, row: np.log(row["z"]),
    "I(x^2)": lambda model, row: row["x"] ** 2,
    "factor(n > 2)": lambda model, row: row["n"] > 2,
    "I(z^2)": lambda model, row: row["z"] ** 2,
    "I(n^2)": lambda model, row: row["n"] ** 2,
    "I(n * z)": lambda model, row: row["n"] * row["z"],
    "sqrt(n)": lambda model, row: row["n"] ** 0.5,
    ".column(poly(z, 2), 1)": lambda model, row: poly(model, row)[0],
    ".column(poly(z, 2), 2)": lambda model, row: poly(model, row)[1],
    "(`n`) * (.contrasts(g) == 2)": product,
    "words(text)": words,
    "words(text, min_docs = 9)": words,
    "scale(x)": scale,
    "cut(z, 3)": cut,
}


def variables(model, row):
    computed, values = dict(model["formula"]["computed"]), {}
    for name in model["formula"]["variables"]:
        parts = [
            row[x] if x in row else EXPRESSIONS[x](model, row) for x in computed.get(name, [name])
        ]
        values[name] = (
            None if any(x is None or x != x for x in parts) else parts if parts[1:] else parts[0]
        )
    return values


@allow_warnings
@pytest.mark.parametrize("name", [name for name in NAMES if name != "own_code"])
def test_it_gets_our_posteriors(name, tmp_path):
    model = saved(example(name), tmp_path / "fit.json")["model"]
    got = scorer.posteriors(model, [variables(model, row) for row in ROWS.to_dict("records")])
    close(got, example(name).predict(ROWS, "raw"), tolerance(example(name)))

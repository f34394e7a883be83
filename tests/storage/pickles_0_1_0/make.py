"""How release 0.1.0 (commit 27b2d09) made the archives beside this file. Never remake them.

With that commit's checkout first on PYTHONPATH and tests/storage after it, run
``python make.py pandas3.tar.xz`` under pandas 3, and likewise pandas2.tar.xz under pandas 2.2 and
NumPy 1.26. An archive has NAME.PROTOCOL.pickle and, in answers.json, what each fit answered.
"""

import functools
import io
import json
import pickle
import sys
import tarfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from bayesnb.families.awkward import pool_absent
from labels import LABELS, labelled
from scipy import sparse, special  # noqa: F401 (a formula calls special.expit)

import bayesnb as nb
from bayesnb import r
from bayesnb.families import binned, categorical, kde
from bayesnb.families.base import Family
from bayesnb.families.numeric import NumericEstimate, sum_counts
from tests.catalogue import SPECS, pieces, varied

DATA = varied(60)
NEW = pd.read_csv(Path(__file__).parents[1] / "version_1" / "new.csv")


def half(values):
    return values / 2


third = functools.partial(np.multiply, 1 / 3)


def waits(block):
    block.refuse(block.values <= 0, "The exponential family needs values above 0.")
    return block.zeroed()


@dataclass(frozen=True)
class exponential(Family):
    def summarize(self, table, names, groups):
        return sum_counts(table.numbers(names), groups, waits)

    def estimate(self, summary, setting):
        return ExponentialEstimate(summary, setting)


class ExponentialEstimate(NumericEstimate):
    def __init__(self, sums, setting):
        super().__init__(setting)
        count, total = pool_absent(sums.count, sums.total, setting)
        self.rate = (count / total).T

    def score(self, block):
        return block.dot_observed(np.log(self.rate)) - block.dot(self.rate, waits(block))

    def table(self, j):
        return self.setting.frame(self.rate[j, :, None], ["rate"])


def fits():
    yield from ((name, spec.fit(DATA)) for name, spec in SPECS.items())
    yield "e1071", r.naiveBayes("y ~ x + f", DATA, laplace=1)
    yield "klaR", r.NaiveBayes("y ~ x + f", DATA, usekernel=True)
    yield "x_and_y", nb.naive_bayes(DATA[["x", "z", "f"]], DATA["y"])
    counts = sparse.csr_matrix(DATA[["n", "m"]].fillna(0).to_numpy())
    yield "sparse", nb.naive_bayes(counts, DATA["y"], family="multinomial", laplace=1)
    options = {"weights": "n", "subset": "z < 9", "na_action": "omit", "laplace": 0.5}
    yield "options", nb.naive_bayes("y ~ x + f", DATA, {"a": 1, "b": 2, "c": 3}, **options)
    yield "listed_prior", nb.lda("y ~ x + z", DATA, [3, 2, 1])
    yield "smoothed_prior", nb.naive_bayes("y ~ x + f", DATA, "smoothed", laplace=4)
    by_name = {"z": kde(bw=0.7), "x": binned(3), "n": "poisson", "m": "multinomial"}
    by_name["g"] = categorical(m=2, p={"high": 0.3, "low": 0.7})
    yield "by_name", nb.naive_bayes("y ~ z + g + x + f + n + b + m", DATA, family=by_name)
    yield "weighted_kde", nb.naive_bayes("y ~ x", DATA, kernel=True, weights=1 + DATA["z"])
    yield "chunked_kde", nb.naive_bayes("y ~ x + z", pieces(DATA, 25), kernel=True)
    yield "blank_column", nb.naive_bayes("y ~ x + f + z", DATA.assign(f=np.nan, z=1.0))
    yield "learned_response", nb.naive_bayes("cut(z, 2) ~ x + scale(n)", DATA)
    yield "learned_twice", nb.naive_bayes("y ~ cut(scale(z), 3)", DATA, subset="log(z) < 2")
    yield "listed_breaks", nb.naive_bayes("y ~ cut(z, c(0, 3, 6, 99)) + x", DATA, laplace=1)
    yield "computed_joint", nb.naive_bayes("y ~ f + joint(log(z), x) + joint(n, m)", DATA)
    yield "own_function", nb.naive_bayes("y ~ half(z) + f", DATA, subset="half(n) < 3")
    yield "own_partial", nb.naive_bayes("y ~ third(z) + special.expit(x)", DATA)
    yield "own_family", nb.naive_bayes("y ~ z + x", DATA, family={"z": exponential()})
    used = nb.naive_bayes("y ~ x + f + g:b", DATA, kernel=True)
    used.predict(NEW.assign(f="unseen"), "raw", threshold=0.01), used.explain(NEW), repr(used)
    yield "used", used


def answers(fit, new, more):
    return {
        "type": type(fit).__name__,
        "call": fit.call,
        "levels": list(map(str, fit.levels)),
        "level_types": [type(x).__name__ for x in fit.levels],
        "counts": fit.counts.tolist(),
        "nobs": fit.nobs,
        "families": list(getattr(fit, "families", {}).values()),
        "posteriors": fit.predict(new, "raw").to_numpy().tolist(),
        "updated": fit.update(*more).predict(new, "raw").to_numpy().tolist(),
    }


def main(archive):
    recorded = {}

    def write(name, content):
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))

    def add(name, value, protocols):
        for protocol in protocols:
            write(f"{name}.{protocol}.pickle", pickle.dumps(value, protocol))

    for number, (name, fit) in enumerate(fits()):
        new = NEW[["n", "m"]].fillna(0).to_numpy() if name == "sparse" else NEW
        more = (new, NEW["y"]) if name in ("x_and_y", "sparse") else (NEW,)
        add(name, fit, range(6) if name in ("used", "own_partial", "qda") else {4, number % 6})
        recorded[name] = answers(fit, new, more)
    for name in LABELS:
        data = labelled(name)
        fit = nb.naive_bayes("y ~ .", data)
        recorded[f"labels {name}"] = answers(fit, data, (data,))
        add(f"labels {name}", fit, (0, 2, 4, 5))
    tuning = nb.tune("y ~ x + f", DATA, {"laplace": [0, 5]}, "loo")
    add("tuning", tuning, (4,))
    recorded["tuning"] = answers(tuning.best, NEW, (NEW,))
    add("several", {"fits": [SPECS[x].fit(DATA) for x in ("lda", "kde")], "year": 2026}, (4,))
    write("answers.json", json.dumps(recorded).encode())


warnings.simplefilter("ignore", nb.BayesnbWarning)
with tarfile.open(Path(__file__).with_name(sys.argv[1]), "x:xz") as opened:
    main(opened)

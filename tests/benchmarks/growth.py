"""How many times as long each public function takes on ten times as much."""

import pickle
import re
import sys
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

import bayesnb as nb
from bayesnb.sklearn import BayesClassifier
from tests.benchmarks.data import Shape, make
from tests.benchmarks.measure import seconds_of
from tests.benchmarks.report import milliseconds
from tests.benchmarks.workflow import drawn, saved_and_loaded

# Each is timed as it stands, and with ten times as much of the one thing.
SHAPES = {
    "rows": Shape("mixed", 5000, 10, 3, 5),
    "predictors": Shape("mixed", 2000, 50, 3, 5),
    "classes": Shape("mixed", 10_000, 10, 10, 5),
    "levels": Shape("mixed", 10_000, 10, 3, 50),
}
HEADER = ["Job", *map(str.capitalize, SHAPES)]


class Job(NamedTuple):
    """`run` takes `view(data)`, made untimed. `changes` are to every shape."""

    name: str
    run: object
    view: object = lambda data: data.frame
    sizes: tuple = tuple(SHAPES)
    changes: tuple = ()


def fitting(name, fitter=nb.naive_bayes, kind="mixed", text="y ~ .", **options):
    """A fit with its first prediction."""
    sizes = tuple(x for x in SHAPES if x != "levels" or kind in ("mixed", "factor", "string"))

    def run(frame):
        return fitter(text, frame, **options).predict(frame, "raw")

    return Job(name, run, sizes=sizes, changes=(("kind", kind),))


def of_fit(name, run, sizes=tuple(SHAPES), **options):
    def view(data):
        return nb.naive_bayes("y ~ .", data.frame, **options), data.frame

    return Job(name, lambda pair: run(*pair), view, sizes)


def of_posteriors(name, run):
    def view(data):
        return nb.naive_bayes("y ~ .", data.frame).predict(data.x, "raw"), data.y

    return Job(name, lambda pair: run(*pair), view, ("rows", "classes"))


def validating(name, folds, text="y ~ .", kind="mixed", **options):
    job = fitting(name, kind=kind)
    return job._replace(run=lambda frame: nb.cross_validate(text, frame, folds, **options, **QUIET))


def pieces(data):
    """Sorted, so that each brings new levels."""
    frame = data.frame.sort_values("x1")
    return [frame[rows[0] : rows[-1] + 1] for rows in np.array_split(range(len(frame)), 20)]


def curves(posteriors, actual):
    return [nb.roc(posteriors.iloc[:, k], actual, "c0001") for k in (0, 1)]


QUIET = {"progress": False, "seed": 1}
MODEL = ("predictors", "classes", "levels")
# fmt: off
JOBS = [
    fitting("naive_bayes"),
    fitting("strings", kind="string"),
    fitting("kernel", kind="skewed", kernel=True),
    fitting("binned", kind="normal", family="binned"),
    fitting("mdl bins", kind="normal", family=nb.families.binned("mdl")),
    fitting("poisson", kind="count", family="poisson"),
    fitting("multinomial", kind="count", family="multinomial"),
    fitting("calibrate", calibrate=True),
    fitting("auto_bayes", nb.auto_bayes),
    fitting("tan", nb.tan),
    fitting("lda", nb.lda, "normal"),
    fitting("qda", nb.qda, "normal"),
    fitting("rda", nb.rda, "normal"),
    Job("chunks", lambda chunks: nb.naive_bayes("y ~ .", chunks), pieces,
        changes=(("kind", "string"),)),
    Job("BayesClassifier", lambda d: BayesClassifier().fit(d.x, d.y).predict_proba(d.x),
        lambda d: d),
    validating("cross_validate", 10),
    validating("leave-one-out", "loo"),
    validating("leave-one-out, kernel", "loo", kind="normal", kernel=True),
    validating("leave-one-out, multinomial", "loo", kind="count", family="multinomial"),
    Job("tune", lambda frame: nb.tune("y ~ .", frame, {"laplace": [0.5, 2]}, 5, **QUIET)),
    Job("importance", lambda frame: nb.importance("y ~ .", frame)),
    of_fit("update", lambda fit, frame: fit.update(frame)),
    of_fit("explain", lambda fit, frame: fit.explain(frame)),
    of_fit("augment", lambda fit, frame: fit.augment(frame)),
    of_fit("check_assumptions", lambda fit, frame: repr(nb.check_assumptions(fit, frame))),
    of_fit("print", lambda fit, _: (repr(fit), fit._repr_html_()), MODEL),
    of_fit("print, calibrate", lambda fit, _: repr(fit), MODEL, calibrate=True),
    of_fit("summary and tidy", lambda fit, _: (str(fit.summary()), fit.tidy()), MODEL),
    of_fit("save and load", lambda *pair: saved_and_loaded(pair), MODEL),
    of_fit("pickle", lambda fit, _: pickle.loads(pickle.dumps(fit)), MODEL),
    of_fit("plot", lambda fit, frame: drawn(fit.plot(["x0", "x1"], data=frame))),
    of_fit("plot_explanation", lambda fit, frame: drawn(nb.plot_explanation(fit, frame[:1])),
           MODEL),
    of_fit("plot_regions", lambda fit, frame: drawn(nb.plot_regions(fit, frame, "x0", "x2"))),
    of_posteriors("classify, costs", lambda p, _: nb.classify(p, costs=1 - np.eye(p.shape[1]))),
    of_posteriors("confusion_matrix", lambda p, y: repr(nb.confusion_matrix(p.idxmax(axis=1), y))),
    of_posteriors("roc and compare", lambda p, y: nb.compare(*curves(p, y))),
    of_posteriors("reliability", nb.reliability),
    Job("r.table", lambda frame: nb.r.table(frame["x1"], frame["y"]),
        sizes=("rows", "classes", "levels")),
    Job("r.CrossTable", lambda frame: str(nb.r.CrossTable(frame["x1"], frame["y"])),
        sizes=("rows", "classes", "levels")),
    Job("r.createFolds", lambda frame: nb.r.set_seed(1).createFolds(frame["y"]),
        sizes=("rows", "classes")),
]
# fmt: on


def _row(job):
    cells = dict.fromkeys(SHAPES, "")
    for size in job.sizes:
        shape = replace(SHAPES[size], **dict(job.changes))
        larger = replace(shape, **{size: 10 * getattr(shape, size)})
        few, many = seconds_of(*(partial(job.run, job.view(make(x))) for x in (shape, larger)))
        print(f"{job.name}, {size}: {milliseconds(few)}, {milliseconds(many)} ms", file=sys.stderr)
        cells[size] = f"{many / few:.1f}" if many < 10 * few else f"{many / few:.0f}"
    yield [job.name, *cells.values()]


def jobs(pattern):
    """For each job, its name and the rows to come."""
    return [(job.name, _row(job)) for job in JOBS if re.search(pattern, job.name)]

"""A fit with its first prediction, of every row, on real data of ordinary size."""

from sklearn.naive_bayes import GaussianNB

import bayesnb as nb
from tests.benchmarks.data import REAL, Shape
from tests.benchmarks.models import Job
from tests.benchmarks.peers import Python, R

_FACTORS_ONLY = ("house votes", "mushrooms")
_MIXED = ("penguins", "German credit")


def _ours(**options):
    return Python(
        "bayesnb", lambda d: nb.naive_bayes("y ~ .", d.frame, **options).predict(d.x, "raw")
    )


def _naivebayes(arguments, tolerance):
    fit = f"naivebayes::naive_bayes(x, y, {arguments})"
    return R("naivebayes", f"predict({fit}, x, type = 'prob')", tolerance=tolerance, share=0.9)


def _jobs(name):
    peers = [_naivebayes("laplace = 1", 1e-6)]
    if name not in _FACTORS_ONLY + _MIXED:
        matrix = "predict(naivebayes::gaussian_naive_bayes(X, y), X, type = 'prob')"
        peers += [
            R("naivebayes", matrix, tolerance=1e-6, share=0.9),
            Python("scikit-learn", _gaussian_nb, tolerance=0.02, share=0.9),
        ]
    yield Job(name, Shape(name), _ours(laplace=1), tuple(peers))
    if name in _FACTORS_ONLY + _MIXED:
        yield Job(f"{name}, text", Shape(name, as_text=True), _ours(laplace=1), tuple(peers))
    if name not in _FACTORS_ONLY:
        peer = _naivebayes("laplace = 1, usekernel = TRUE", 0.02)
        yield Job(f"{name}, kernel", Shape(name), _ours(laplace=1, kernel=True), (peer,))


def _gaussian_nb(data):
    return GaussianNB().fit(data.x, data.codes).predict_proba(data.x)


JOBS = [job for name in REAL for job in _jobs(name)]

"""The scores of held-out predictions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import show, show_all
from bayesnb.data.columns import Factor
from bayesnb.evaluate.confusion_statistics import class_statistics, kappa
from bayesnb.evaluate.folds import Folds
from bayesnb.evaluate.ranking import Ranking
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.points import Points
from bayesnb.summaries.tally import count_levels

MetricLike: TypeAlias = (
    Literal["accuracy", "kappa", "log_loss", "brier", "auc", "f1", "balanced_accuracy"]
    | Callable[..., float]
)

_SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)


class Predictions(NamedTuple):
    """`posterior` is classes by rows. A row counts by its weight, if it has a class."""

    posterior: Floats
    predicted: Ints
    actual: Factor
    weights: Floats | None

    def take(self, rows: Ints) -> Predictions:
        actual = Factor(self.actual.codes.take(rows), self.actual.levels)
        weights = None if self.weights is None else self.weights.take(rows)
        return Predictions(self.posterior.take(rows, 1), self.predicted.take(rows), actual, weights)

    def masses(self) -> Floats:
        return np.where(self.actual.codes >= 0, 1.0 if self.weights is None else self.weights, 0.0)

    def counts(self) -> Floats:
        """Predicted by actual."""
        size = len(self.actual.levels)
        return count_levels(self.actual.codes, size, Groups(self.predicted, self.weights, size))

    def own_posterior(self) -> Floats:
        return self.posterior[self.actual.codes, np.arange(len(self.actual))]


class Metric(NamedTuple):
    """`compute` gives a value for each row if `is_mean`, and otherwise one for all of them."""

    name: str
    compute: Callable[[Predictions], Any]
    is_mean: bool = False


def score_folds(metrics: Sequence[Metric], rows: Predictions, codes: Ints | None = None) -> Floats:
    """Folds by `metrics`; without `codes`, all rows are one fold."""
    masses = rows.masses()
    folds = np.zeros(len(masses), np.int8) if codes is None else codes
    totals = np.bincount(folds, masses)
    scores = np.full((len(totals), len(metrics)), np.nan)
    for j, metric in enumerate(metrics):
        if metric.is_mean:
            sums = np.bincount(folds, masses * metric.compute(rows))
            np.divide(sums, totals, out=scores[:, j], where=totals > 0)
    if rest := [j for j, metric in enumerate(metrics) if not metric.is_mean]:
        members = Folds(folds)
        for fold in np.flatnonzero(np.bincount(folds, masses > 0) > 1).tolist():
            at = members.rows(fold)
            own = rows if codes is None and masses.all() else rows.take(at[masses[at] > 0])
            scores[fold, rest] = [metrics[j].compute(own) for j in rest]
    return scores


def _log_loss(rows: Predictions) -> Floats:
    return -np.log(np.maximum(rows.own_posterior(), _SMALLEST_PROBABILITY))


def _brier(rows: Predictions) -> Floats:
    every = rows.posterior
    squares: Floats = np.einsum("ij,ij->j", every, every) - 2 * rows.own_posterior() + 1
    return np.maximum(squares, 0) / (2 if len(every) == 2 else 1)


def _auc(rows: Predictions) -> float:
    present = np.flatnonzero(rows.actual.occurring())
    if len(present) < 2:
        return math.nan
    # Of two classes, each has the same area.
    judged = present[1:] if len(rows.posterior) == 2 else present
    is_in = (rows.actual.codes == k for k in judged)
    points = (Points(rows.posterior[k], rows.weights) for k in judged)
    return float(np.mean([Ranking.of(x, (y, ~y)).auc for x, y in zip(points, is_in, strict=True)]))


def _f1(rows: Predictions) -> float:
    counts = rows.counts()
    occurs = counts.any(axis=0) | counts.any(axis=1)
    return float(np.nan_to_num(class_statistics(counts)["f1"][occurs]).mean())


def _balanced_accuracy(rows: Predictions) -> float:
    return float(np.nanmean(class_statistics(rows.counts())["recall"]))


STANDARD = (
    Metric("accuracy", lambda rows: rows.predicted == rows.actual.codes, is_mean=True),
    Metric("kappa", lambda rows: kappa(rows.counts())),
    Metric("log_loss", _log_loss, is_mean=True),
    Metric("brier", _brier, is_mean=True),
    Metric("auc", _auc),
)
_OTHERS = Metric("f1", _f1), Metric("balanced_accuracy", _balanced_accuracy)
_BY_NAME = {metric.name: metric for metric in (*STANDARD, *_OTHERS)}


def read_metric(given: MetricLike) -> Metric:
    if callable(given):
        return Metric("score", lambda rows: _called(given, rows))
    if not isinstance(given, str) or given not in _BY_NAME:
        raise ValueError(f"metric is a function or one of {show_all(_BY_NAME)}; not {show(given)}.")
    return _BY_NAME[given]


def is_loss(metric: Metric, rows: Predictions) -> bool:
    """Whether it is lower for posteriors that favour each row's class than for the opposite."""
    size, codes = len(rows.posterior), rows.actual.codes.astype(np.intp)

    def when_favouring(classes: Ints) -> float:
        posterior = 0.9 * (np.arange(size)[:, None] == classes) + 0.1 / size
        return float(
            score_folds([metric], rows._replace(posterior=posterior, predicted=classes))[0, 0]
        )

    return when_favouring(codes % size) < when_favouring((codes + 1) % size)


def _called(function: Callable[..., float], rows: Predictions) -> float:
    classes = rows.actual.levels.index()
    actual = pd.Series(pd.Categorical.from_codes(rows.actual.codes, classes))
    posteriors = pd.DataFrame(rows.posterior.T, None, classes)
    # scikit-learn's metrics ignore the columns' names, and take them to be in this order.
    order = np.argsort(np.array(classes.tolist()), kind="stable")
    arguments = actual.cat.reorder_categories(classes[order]), posteriors.take(order, axis=1)
    weights = {} if rows.weights is None else {"sample_weight": rows.weights.copy()}
    try:
        return float(function(*arguments, **weights))
    except (TypeError, ValueError) as error:
        raise TypeError(
            "metric must give a number for metric(actual, posteriors), where posteriors has a "
            "column for each class; posteriors.idxmax(axis=1) is the predicted one. "
            f"It failed: {error}"
        ) from error

"""What a score does at every cutoff."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show, show_all, warn
from bayesnb.core.types import Column
from bayesnb.data.columns import read_numbers
from bayesnb.evaluate.outcomes import (
    classes_of,
    find_positive,
    read_outcomes,
    warn_of_incomplete,
)
from bayesnb.evaluate.ranking import Ranking
from bayesnb.evaluate.roc_result import Roc, Scored
from bayesnb.summaries.points import Points

_ORDER = "The score comes first, as in roc(score, actual, positive); pROC has it second."
_PLAUSIBLE_CLASSES = 10


def roc(
    score: pd.DataFrame | Column,
    actual: Column,
    positive: Hashable = None,
    *,
    weights: Column | None = None,
) -> Roc:
    """The receiver operating characteristic of a score for one class against the rest.

    Parameters
    ----------
    score : sequence of numbers, or DataFrame
        Higher means more likely positive. From a frame of posteriors, the column of `positive`.
    actual : sequence of labels
        Paired with `score` as in `confusion_matrix`.
    positive : label
        Always needed: neither it nor the direction is guessed from the data.
    weights : sequence of numbers, optional
        How many times each row counts.

    Returns
    -------
    Roc
        With ``auc``, ``interval``, ``curve``, ``best_cutoff`` and ``plot``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], positive="spam")
    ROC curve for 'spam': 2 positive and 2 negative, 3 distinct scores
    Area under the curve: 0.8750
    """
    if positive is None:
        raise TypeError(f"roc needs positive, the class that a high score stands for. {_ORDER}")
    try:
        result = _roc(score, actual, positive, weights)
    except DataError:
        swapped = None
        with suppress(DataError, TypeError):
            swapped = _roc(actual, score, positive, weights)
        if swapped is None:
            raise
        raise DataError(f"score holds classes, and actual holds scores. {_ORDER}") from None
    if len(result._ranking.thresholds) <= 3 and len(result._classes) > _PLAUSIBLE_CLASSES:
        values = show_all(result._ranking.thresholds[1:])
        warn(f"score is only {values}, and actual has {len(result._classes):,} classes. {_ORDER}")
    warn_of_incomplete(result._rows.incomplete)
    return result


def _roc(
    score: pd.DataFrame | Column, actual: Column, positive: Hashable, weights: Column | None
) -> Roc:
    classes = None
    if isinstance(score, pd.DataFrame) and score.shape[1] > 1:
        classes = classes_of(score)
        score = score.iloc[:, find_positive(positive, classes)]
    scores, truth, frequencies, index = read_outcomes("score", score, read_numbers, actual, weights)
    code = find_positive(positive, truth.levels)
    incomplete = np.isnan(scores) | (truth.codes < 0)
    counted = ~incomplete if frequencies is None else ~incomplete & (frequencies > 0)
    points = Points(scores.copy(), None if frequencies is None else frequencies.copy())
    is_positive = truth.codes == code
    rows = Scored(points, (counted & is_positive, counted & ~is_positive), incomplete, index)
    if not all(side.any() for side in rows.sides):
        raise DataError(f"A ROC curve needs rows of {show(positive)} and rows of another class.")
    return Roc(
        _positive=truth.levels.labels[code],
        _position=find_positive(positive, classes or truth.levels),
        _classes=classes or truth.levels,
        _rows=rows,
        _ranking=Ranking.of(points, rows.sides),
    )

"""Whether one model beats another by more than chance."""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.data.crosstab import side_by_side
from bayesnb.evaluate.metrics import MetricLike
from bayesnb.evaluate.ranking import delong_error
from bayesnb.evaluate.roc_result import Roc
from bayesnb.evaluate.validation_result import CrossValidation
from bayesnb.families.uncertainty import check_level
from bayesnb.summaries.points import Points

Judged = TypeVar("Judged", Roc, CrossValidation)


def compare(
    a: Judged, b: Judged, metric: MetricLike | None = None, *, level: float = 0.95
) -> pd.Series[float]:
    """Test whether two models differ, on the same rows.

    Two ROC curves get DeLong's paired test of their areas, as in pROC's ``roc.test``. Two
    cross-validations get Nadeau and Bengio's corrected t test of the folds' differences, which
    allows for the rows that the folds' models share.

    Parameters
    ----------
    a, b : Roc or CrossValidation
        Of the same rows, classes and weights, and of the same folds.
    metric : str or function, optional
        For cross-validations, any that `tune` takes; by default accuracy. Folds where it is
        undefined are left out.
    level : float
        The interval's confidence level.

    Returns
    -------
    pandas.Series
        ``difference`` is `a`'s score less `b`'s, with its ``std_error`` and an interval from
        ``lower`` to ``upper``. ``statistic`` has ``df`` degrees of freedom, which are infinite for
        DeLong's z, and ``p_value`` is two-sided.

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> naive = nb.cross_validate("Species ~ .", iris, repeats=5, seed=1)
    >>> linear = nb.cross_validate("Species ~ .", iris, naive.folds, method="lda")
    >>> nb.compare(linear, naive, "accuracy")[["difference", "std_error", "p_value"]].round(3)
    difference    0.025
    std_error     0.020
    p_value       0.212
    dtype: float64
    """
    check_level(level)
    if isinstance(a, Roc) and isinstance(b, Roc):
        if metric not in (None, "auc"):
            raise ValueError("ROC curves are compared by their areas: leave metric out.")
        return _tested(a.auc - b.auc, _error_of_areas(a, b), math.inf, level)
    if isinstance(a, CrossValidation) and isinstance(b, CrossValidation):
        gaps = _gaps(a, b, metric or "accuracy")
        return _tested(gaps.mean(), a._std_error(gaps), len(gaps) - 1, level)
    raise TypeError(
        "compare takes two results of roc(), or two of cross_validate(); not "
        f"{type(a).__name__} and {type(b).__name__}."
    )


def _error_of_areas(a: Roc, b: Roc) -> float:
    ours, theirs = a._rows, b._rows
    if not (
        _same_rows(ours.labels, theirs.labels)
        and all(map(np.array_equal, ours.sides, theirs.sides))
        and np.array_equal(ours.points.masses(), theirs.points.masses())
    ):
        raise DataError(
            "The curves are not paired: they need the same rows in the same order, with the same "
            "positive class and weights. If a score is missing in some rows, drop those from both."
        )
    first, second = (x._ranking.placements_of(x._rows.points.values, ours.sides) for x in (a, b))
    weights = (ours.points.masses()[side] for side in ours.sides)
    return delong_error(map(Points, map(np.subtract, first, second), weights))


def _gaps(a: CrossValidation, b: CrossValidation, metric: MetricLike) -> pd.Series[float]:
    ours, theirs = a._runs[0], b._runs[0]
    respelt = np.append(ours.actual.levels.positions(theirs.actual.levels.labels), [-1])
    if not (
        _same_rows(a._index, b._index)
        and np.array_equal(ours.actual.codes, respelt[theirs.actual.codes])
        and np.array_equal(ours.masses(), theirs.masses())
    ):
        raise DataError(
            "The cross-validations are not paired: they need the same rows in the same order, "
            "with the same classes and weights."
        )
    first, second = ([x.codes for x in one._partitions] for one in (a, b))
    if not np.array_equal(first, second):
        raise DataError(
            "The cross-validations are not paired: their folds differ. Give both the same seed, "
            "or give the second folds=first.folds."
        )
    gaps = (a.score(metric) - b.score(metric).to_numpy()).dropna()
    if len(gaps) < 2:
        raise DataError("Fewer than two folds have a value of that metric. Use larger folds.")
    return gaps


def _same_rows(a: pd.Index, b: pd.Index) -> bool:
    try:
        side_by_side([("a", pd.Series(0, a)), ("b", pd.Series(0, b))])
    except DataError:
        return False
    return True


def _tested(difference: float, error: float, df: float, level: float) -> pd.Series[float]:
    from scipy.special import stdtr, stdtrit

    # Two models that agree on every row differ by nothing, and that is no evidence.
    statistic = difference / error if error else difference and math.copysign(math.inf, difference)
    margin = stdtrit(df, (1 + level) / 2) * error
    result = {
        "difference": difference,
        "std_error": error,
        "lower": difference - margin,
        "upper": difference + margin,
        "statistic": statistic,
        "df": df,
        "p_value": 2 * stdtr(df, -abs(statistic)),
    }
    return pd.Series(result, dtype=float)

"""Whether one model beats another by more than chance."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.data.crosstab import side_by_side
from bayesnb.evaluate import delong
from bayesnb.evaluate.outcomes import check_level
from bayesnb.evaluate.roc import Roc
from bayesnb.summaries.points import Points


def compare(a: Roc, b: Roc, *, level: float = 0.95) -> pd.Series[float]:
    """Test the difference between two ROC curves of the same rows.

    Examples
    --------
    >>> import bayesnb as nb
    """
    check_level(level)
    return _tested(a.auc - b.auc, _paired_error(a, b), math.inf, level)


def _paired_error(a: Roc, b: Roc) -> float:
    ours, theirs = a._rows, b._rows
    if not (
        _same_rows(ours.index, theirs.index)
        and all(map(np.array_equal, ours.sides, theirs.sides))
        and np.array_equal(ours.points.masses(), theirs.points.masses())
    ):
        raise DataError(
            "The curves are not paired: they need the same rows in the same order, with the same "
            "positive class and weights. If a score is missing in some rows, drop those from both."
        )
    first, second = map(_placements, (a, b))
    weights = (ours.points.masses()[side] for side in ours.sides)
    return delong.std_error(map(Points, map(np.subtract, first, second), weights))


def _placements(curve: Roc) -> list[np.ndarray]:
    """Those of each positive row, and of each negative one."""
    rows, rising = curve._rows, curve._thresholds[:0:-1]
    by_score = delong.placements(curve._hits, curve._false_alarms)
    return [
        values[::-1][rising.searchsorted(rows.points.values[side])]
        for values, side in zip(by_score, rows.sides, strict=True)
    ]


def _same_rows(a: pd.Index, b: pd.Index) -> bool:
    try:
        side_by_side([("a", a.to_series()), ("b", b.to_series())])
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

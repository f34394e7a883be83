"""How far some numbers are from a normal distribution."""

from __future__ import annotations

from math import nan
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.summaries.points import Points

# The approximation behind the Anderson-Darling p-value needs this many values.
_FEWEST = 8


class Departure(NamedTuple):
    n: int
    skewness: float = nan
    effect: float = nan
    statistic: float = nan
    p_value: float = nan


def departure_of(values: Floats) -> Departure:
    """Anderson and Darling's test, with `distance_from_normal` as its effect size."""
    from statsmodels.stats.diagnostic import normal_ad

    if len(values) < _FEWEST or values.min() == values.max():
        return Departure(len(values))
    scores = _standardized(values)
    # A far outlier has a tail probability of 0, and then the statistic is rightly infinite.
    with np.errstate(divide="ignore"):
        statistic, p_value = normal_ad(scores)
    skewness = float(np.mean(scores * scores * scores) / np.mean(scores * scores) ** 1.5)
    return Departure(len(values), skewness, distance_from_normal(values), statistic, float(p_value))


def distance_from_normal(values: Floats) -> float:
    """The largest gap between the empirical distribution function and the fitted normal one.

    It is taken at the middle of each step, so that rounding does not count as a departure.
    """
    from scipy.special import ndtr

    steps = Points(_standardized(values)).distinct()
    middles = (np.cumsum(steps.masses()) - steps.masses() / 2) / len(values)
    return float(np.abs(middles - ndtr(steps.values)).max())


def _standardized(values: Floats) -> Floats:
    count, mean, squares = Points(values).moments()
    return (values - mean) / float(np.sqrt(squares / (count - 1)))

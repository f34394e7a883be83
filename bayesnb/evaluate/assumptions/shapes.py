"""What kind of number a column is, and so which family suits it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.evaluate.assumptions.normality import distance_from_normal

_FEW_VALUES = 8
# One value in this share of the rows is a spike.
_SPIKE = 0.2
# Above this mean a Poisson distribution is all but normal.
_SMALL_COUNT = 10
# How far from 1 a Poisson count's variance over its mean may be.
_DISPERSION = 0.3


class Shape(NamedTuple):
    """If it `is_lumpy`, no smooth density fits: a kernel would be as wrong as a normal.

    If its logs are normal, `shift` is what to add before taking them.
    """

    name: str
    family: str
    is_lumpy: bool = True
    shift: float | None = None


def recognise(by_class: list[Floats], least: float, admits: Callable[[str], bool]) -> Shape:
    """`admits` says whether a family can score all of the column, of which this is a sample."""
    values = np.concatenate(by_class)
    distinct, counts = np.unique(values, return_counts=True)
    varied = [own for own in by_class if len(own) > 1 and np.ptp(own)]
    if distinct.tolist() == [0, 1] and admits("bernoulli"):
        return Shape("0/1", "bernoulli")
    if len(distinct) > 2 and _is_poisson(values, varied) and admits("poisson"):
        return Shape("count", "poisson")
    if len(distinct) <= _FEW_VALUES and 5 * len(distinct) <= len(values):
        return Shape("few values", "categorical")
    if counts.max(initial=0) >= max(_SPIKE * len(values), 5):
        return Shape("spike", "binned")
    is_whole = not (distinct % 1).any()
    # Small counts may well be 0 in new data, and that has no log.
    if is_whole and 0 <= distinct.min(initial=np.inf) <= 1 and np.median(values) < _SMALL_COUNT:
        return Shape("count", "binned")
    if varied and values.min() > is_whole:
        sizes = list(map(len, varied))
        plain, logged = (
            np.average([distance_from_normal(scale(own)) for own in varied], weights=sizes)
            for scale in (np.asarray, np.log)
        )
        if logged < max(min(least, 0.8 * plain), plain / 2) and admits("lognormal"):
            shift = _shift(distinct)
            return Shape("log-normal", "kde" if shift else "lognormal", False, shift)
    return Shape("smooth", "kde", False)


def _shift(distinct: Floats) -> float:
    """Rounded values that come near 0 may reach it in new data, which a plain log would refuse."""
    least = distinct[0]
    # Rounded means to three significant digits of the least value, or fewer.
    rounded = distinct.round(2 - int(np.floor(np.log10(least))))
    is_near = least < np.median(distinct) / 3 and np.allclose(rounded, distinct, 1e-6, 0)
    return float(f"{least / 2:.1g}") if is_near else 0


def _is_poisson(values: Floats, varied: list[Floats]) -> bool:
    if not varied or values.min() < 0 or (values % 1).any() or values.mean() > _SMALL_COUNT:
        return False
    ratios = [own.var(ddof=1) / own.mean() for own in varied]
    return bool(abs(np.average(ratios, weights=list(map(len, varied))) - 1) < _DISPERSION)

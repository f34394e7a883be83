"""Rules that choose a kernel's standard deviation from a sample of frequency-weighted points."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from math import pi, sqrt

import numpy as np

from bayesnb.core.arrays import Floats, run_starts
from bayesnb.summaries.condense import cell_numbers
from bayesnb.summaries.points import Points

# A rule sees the sorted points, their total weight and their standard deviation.
Rule = Callable[[Points, float, float], float]
_ROOT_PI = sqrt(pi)
_STEPS_PER_BANDWIDTH = 450
# Pairs whose Gaussian factor is this many log units down are left out.
_NEGLIGIBLE = 40
_R_CONSTANTS = {"nrd0": 0.9, "nrd": 1.06}
THUMBS = (*_R_CONSTANTS, "scott", "silverman", "normal_reference")


def _spread(points: Points, sd: float, normal_iqr: float) -> float:
    low, high = points.quantiles([0.25, 0.75], in_order=True)
    return min(sd, (high - low) / normal_iqr) or sd


@cache
def _thumb(name: str) -> tuple[float, float]:
    """A rule of thumb's constant, and what it takes for a unit normal's interquartile range."""
    if name in _R_CONSTANTS:
        return _R_CONSTANTS[name], 1.34
    from statsmodels.nonparametric import bandwidths

    # Its rules take no weights, but each is a constant times one formula that can.
    sample = np.arange(5.0)
    plain = _spread(Points(sample), float(sample.std(ddof=1)), 1.349) * len(sample) ** -0.2
    return float(bandwidths.bandwidth_funcs[name](sample)) / plain, 1.349


def _rule_of_thumb(name: str, points: Points, n: float, sd: float) -> float:
    constant, normal_iqr = _thumb(name)
    return float(constant * _spread(points, sd, normal_iqr) * n**-0.2)


def thumb_without(name: str, points: Points, x: Floats, removed: Floats, sd: Floats) -> Floats:
    """A rule of thumb for each `x`, with so much weight `removed` there and this `sd` left."""
    constant, normal_iqr = _thumb(name.lower())
    running, n = points.masses().cumsum(), points.total() - removed
    ranks = np.maximum(n - 1, 0) * np.array([[0.25], [0.75]])
    whole = np.floor(ranks + 1e-9)
    # Ranks beyond what is left at x move up by the weight that is gone.
    kept = running.take(points.values.searchsorted(x), mode="clip") - removed
    low, high = (
        points.values.take(running.searchsorted(at + removed * (at >= kept), "right"), mode="clip")
        for at in (whole, whole + 1)
    )
    first, third = low + (high - low) * np.maximum(ranks - whole, 0)
    spread = np.minimum(sd, (third - first) / normal_iqr)
    return constant * np.where(spread > 0, spread, sd) * n**-0.2


class _Pairs:
    """The distances between all pairs of points, in units of `scale`, binned and counted."""

    def __init__(self, points: Points, n: float, scale: float, widest: float) -> None:
        step, longest = widest / _STEPS_PER_BANDWIDTH, 12 * _STEPS_PER_BANDWIDTH
        (middle,) = points.quantiles([0.5], in_order=True)
        numbers = cell_numbers(points.values, middle - step * scale / 2, step * scale)
        starts = run_starts(numbers)
        keys, mass = numbers[starts], points.run_masses(starts)
        # Pairs further apart than `longest` add nothing, so wide gaps are closed up.
        gaps = np.minimum(np.diff(keys), longest + 1).astype(np.intp)
        places = np.concatenate([[0], np.cumsum(gaps)])
        counts = _autocorrelation(places, mass, longest)
        counts[1:] *= 2
        lags = np.flatnonzero(counts > 1e-13 * counts[0])
        self.n, self._squares = n, (lags * step) ** 2
        # The counts, times each power of the squared distance up to the third.
        self._powers = np.empty((4, len(lags)))
        self._powers[0] = counts[lags]
        for lower, higher in pairwise(self._powers):
            np.multiply(lower, self._squares, out=higher)

    def total(self, polynomial: tuple[float, ...], bandwidth: float, decay: float) -> float:
        """The sum of a polynomial in d times ``exp(-d / decay)``; d is a squared scaled distance.

        It is over ordered pairs, each point with itself too. Coefficients start with the constant.
        """
        unit = float(bandwidth) ** 2
        near = self._squares.searchsorted(_NEGLIGIBLE * decay * unit)
        factors = np.exp(self._squares[:near] * (-1 / (decay * unit)))
        sums: list[float] = (self._powers[: len(polynomial), :near] @ factors).tolist()
        return sum(x * polynomial[power] / unit**power for power, x in enumerate(sums))


def _autocorrelation(places: Floats, mass: Floats, longest: int) -> Floats:
    from scipy.fft import next_fast_len

    if len(places) <= 256:
        lags = (places - places[:, None]).astype(np.intp)
        near = (lags >= 0) & (lags <= longest)
        return np.bincount(lags[near], np.outer(mass, mass)[near]).astype(np.float64)
    grid = np.bincount(places.astype(np.intp), mass)
    size = next_fast_len(len(grid) + longest + 1, real=True)
    return np.fft.irfft(np.abs(np.fft.rfft(grid, size)) ** 2, size)[: longest + 1]


def _oversmoothed(n: float) -> float:
    """Terrell's upper bound on a sensible bandwidth, for a spread of 1."""
    return float(1.144 * n**-0.2)


def _unbiased_risk(pairs: _Pairs, h: float) -> float:
    n, itself = pairs.n, 1 - sqrt(8)
    others = pairs.total((1,), h, 4) - pairs.total((sqrt(8),), h, 2) - n * itself
    return (1 + others / n) / (2 * n * h * _ROOT_PI)


def _biased_risk(pairs: _Pairs, h: float) -> float:
    n, itself = pairs.n, 12
    others = pairs.total((12, -12, 1), h, 4) - n * itself
    return (1 + others / (64 * n)) / (2 * n * h * _ROOT_PI)


def _cross_validated(
    risk: Callable[[_Pairs, float], float], points: Points, n: float, sd: float
) -> float:
    from scipy.optimize import minimize_scalar

    upper = _oversmoothed(n)
    objective = partial(risk, _Pairs(points, n, sd, upper))
    options = {"xatol": upper * 1e-5}
    best = minimize_scalar(objective, bounds=(upper / 10, upper), method="bounded", options=options)  # type: ignore[call-overload]
    return float(best.x) * sd


def _sheather_jones(solve: bool, points: Points, n: float, sd: float) -> float:
    """Sheather and Jones (1991): solve-the-equation, or the direct plug-in."""
    from scipy.optimize import brentq

    scale = _spread(points, sd, 1.349)
    pilot = 1.23 * n ** (-1 / 9)
    pairs, divisor = _Pairs(points, n, scale, pilot), n * (n - 1) * sqrt(2 * pi)

    def curvature(h: float) -> float:
        return pairs.total((3, -6, 1), h, 2) / (divisor * h**5)

    def optimal(pilot: float) -> float:
        return float((2 * _ROOT_PI * n * curvature(pilot)) ** -0.2)

    sixth = pairs.total((-15, 45, -15, 1), pilot, 2)
    third_roughness = -sixth / (divisor * pilot**7)
    if not solve:
        return optimal((2.394 / (n * third_roughness)) ** (1 / 7)) * scale
    factor = 1.357 * (curvature(1.24 * n ** (-1 / 7)) / third_roughness) ** (1 / 7)

    @cache
    def excess(h: float) -> float:
        return optimal(factor * h ** (5 / 7)) - h

    # The excess is positive near 0 and negative far out, so a bracket always turns up.
    lower, upper = _oversmoothed(n) / 10, _oversmoothed(n)
    while excess(upper) > 0:
        upper *= 1.2
    while excess(lower) < 0:
        lower /= 1.2
    return float(brentq(excess, lower, upper, rtol=1e-10)) * scale


RULES: dict[str, Rule] = {
    **{name: partial(_rule_of_thumb, name) for name in THUMBS},
    "ucv": partial(_cross_validated, _unbiased_risk),
    "bcv": partial(_cross_validated, _biased_risk),
    "sj": partial(_sheather_jones, True),
    "sj-ste": partial(_sheather_jones, True),
    "sj-dpi": partial(_sheather_jones, False),
}

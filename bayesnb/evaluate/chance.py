"""How much information a predictor would seem to have if the classes were shuffled."""

from __future__ import annotations

import numpy as np

from bayesnb.core.arrays import Floats

# A cell that expects this many rows is summed by a series; any other over so many of its counts.
_LARGE_CELL, _COUNTS_SUMMED = 20, 64


def expected_information(classes: Floats, levels: Floats) -> float:
    """The mean mutual information, in nats, of the tables that have these positive margins.

    The usual (classes - 1)(levels - 1) / 2n fails where it matters, with levels of a few rows.
    """
    n = max(round(float(levels.sum())), 1)
    # Shuffling needs whole rows, so a fractional weight counts as its part of the nearest whole.
    sizes, at = np.unique(levels.round().clip(1, n), return_inverse=True)
    repeats = np.bincount(at, levels) / sizes
    a, b = np.broadcast_arrays(classes.round().clip(1, n)[:, None], sizes)
    large, cells = a * b >= _LARGE_CELL * n, np.empty(a.shape)
    for chosen, rule in ((large, _by_series), (~large, _by_sum)):
        if chosen.any():
            cells[chosen] = rule(a[chosen], b[chosen], float(n))
    return float(classes / a[:, 0] @ cells @ repeats / levels.sum())


def _by_sum(a: Floats, b: Floats, n: float) -> Floats:
    """The mean of x log(x / its mean), for a hypergeometric x with margins a, b."""
    x = np.maximum(a + b - n, 0) + np.arange(_COUNTS_SUMMED)[:, None]
    steps = np.maximum(a - x, 0) * np.maximum(b - x, 0) / ((x + 1) * (n - a - b + x + 1))
    chances = np.concatenate([np.ones((1, len(a))), steps[:-1].cumprod(axis=0)])
    terms: Floats = chances * x * np.log(np.maximum(x, 1) * n / (a * b))
    return np.divide(terms.sum(axis=0), chances.sum(axis=0))


def _by_series(a: Floats, b: Floats, n: float) -> Floats:
    """The same, from the first moments of x."""
    mean = a * b / n
    dispersion = (1 - a / n) * (n - b) / (n - 1)
    skew = (1 - 2 * a / n) * (n - 2 * b) / (n - 2)
    return dispersion * (1 / 2 + (dispersion / 4 - skew / 6) / mean)

"""Standard errors and confidence intervals of the common kinds of parameter.

Each function gives three arrays in one: the errors, the lower ends and the upper ends. They are NaN
where the count `n` is, which is how a family marks a value that no data of its own lies behind.
"""

from __future__ import annotations

from numbers import Real

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import show


def check_level(level: float) -> None:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"level is between 0 and 1, such as 0.95; not {show(level)}.")


def counted(n: Floats) -> Floats:
    return np.where(n > 0, n, np.nan)


def by_term(*parameters: Floats) -> list[Floats]:
    """From each parameter's three arrays of classes by terms, to each term's."""
    return list(np.stack(parameters, axis=-1).transpose(2, 0, 1, 3))


def of_share(share: Floats, n: Floats, level: float) -> Floats:
    """Wilson's interval, which holds for shares near 0 and 1."""
    from statsmodels.stats.proportion import proportion_confint

    lower, upper = proportion_confint(share * n, n, 1 - level, method="wilson")
    # Rounding can leave a share of exactly 0 or 1 outside.
    ends = np.minimum(lower, share), np.maximum(upper, share)
    return np.array([np.sqrt(share * (1 - share) / n), *ends])


def of_mean(mean: Floats, error: Floats, df: Floats, level: float) -> Floats:
    """Student's interval."""
    from scipy.special import stdtrit

    distinct, at = np.unique(df, return_inverse=True)
    margin = stdtrit(distinct, (1 + level) / 2)[at].reshape(df.shape) * error
    return np.array([error, mean - margin, mean + margin])


def of_variance(variance: Floats, df: Floats, level: float) -> Floats:
    """The chi-squared interval, for normal data."""
    from scipy.special import chdtri

    ends = (variance * df / chdtri(df, (1 + side * level) / 2) for side in (-1, 1))
    return np.array([variance * np.sqrt(2 / df), *ends])


def of_sd(variance: Floats, df: Floats, level: float) -> Floats:
    error, lower, upper = of_variance(variance, df, level)
    return np.array([error / (2 * np.sqrt(variance)), np.sqrt(lower), np.sqrt(upper)])


def of_rate(rate: Floats, n: Floats, level: float) -> Floats:
    """Garwood's exact interval for a Poisson mean."""
    from scipy.special import gammaincinv

    lower = np.where(rate > 0, gammaincinv(rate * n, (1 - level) / 2), 0)
    return np.array([np.sqrt(rate / n), lower / n, gammaincinv(rate * n + 1, (1 + level) / 2) / n])

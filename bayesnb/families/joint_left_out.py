"""Leave-one-out for lda and qda. Taking a row from a covariance matrix is a change of rank one.

Both functions give scores, classes by rows, of `values` (columns by rows) whose classes are `own`.
A score is NaN if the row alone spans a direction of its matrix, or is all of its class.
"""

from __future__ import annotations

from math import log, pi
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.families.joint_covariance import Whitening

# The share of a direction's variance that must be left without the row.
_LEAST_LEFT = 1e-7


class Classes(NamedTuple):
    """`means` is columns by classes. `whitenings` and `freedom` have one entry if pooled."""

    means: Floats
    sizes: Floats
    whitenings: list[Whitening]
    freedom: Floats


def pooled(classes: Classes, values: Floats, own: Ints, weights: Floats | float) -> Floats:
    means, count, ((whiten, _, _),), (freedom,) = classes
    deviations, centres = whiten @ (values - means[:, own]), whiten @ (means - means[:, :1])
    # Without the row, its class's mean is this many times as far from it.
    recoil: Floats = count[own] / (count[own] - weights)
    pull: Floats = weights * recoil / freedom
    left: Floats = 1 - pull * (deviations**2).sum(axis=0)
    squares = np.empty((len(count), len(own)))
    for k in range(len(count)):
        gaps = np.where(own == k, recoil, 1) * deviations + (centres[:, own] - centres[:, [k]])
        along: Floats = (gaps * deviations).sum(axis=0)
        squares[k] = (gaps**2).sum(axis=0) + pull / left * along**2
    squares *= weights / freedom - 1
    return np.where(left > _LEAST_LEFT, squares / 2, np.nan)


def separate(classes: Classes, values: Floats, own: Ints, weights: Floats | float) -> Floats:
    means, count, whitenings, freedom = classes
    scores = np.empty((len(count), len(own)))
    for k, (whiten, log_determinant, _) in enumerate(whitenings):
        squares: Floats = np.square(whiten @ (values - means[:, [k]])).sum(axis=0)
        recoil, shrink = count[k] / (count[k] - weights), 1 - weights / freedom[k]
        left: Floats = 1 - weights * recoil * squares / freedom[k]
        without: Floats = shrink * recoil**2 * squares / left
        without += np.log(left) - len(means) * np.log(shrink)
        without = np.where(left > _LEAST_LEFT, without, np.nan)
        scores[k] = log_determinant + np.where(own == k, without, squares)
    return -(scores + len(means) * log(2 * pi)) / 2

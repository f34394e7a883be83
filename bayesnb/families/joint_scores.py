"""Multivariate normal log densities. Each function makes a scorer of columns by rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import log, pi, sqrt

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.joint_covariance import Covariance

Score = Callable[[Floats], Floats]

# A triangular matrix is multiplied in bands of this many rows, which skips most of its zeros.
_BAND = 8


def linear(whitening: Floats, means: Floats, centre: Floats) -> Score:
    """Without the square of the row itself, which is the same in every class."""
    whitened = (means - centre) @ whitening.T
    slopes, halves = whitened @ whitening, (whitened**2).sum(axis=1, keepdims=True) / 2
    return lambda values: slopes @ np.subtract(values, centre[:, None], out=values) - halves


def quadratic(covariances: Sequence[Covariance], means: Floats, centre: Floats) -> Score:
    """For matrices of full rank. All classes go through one product, which BLAS does faster."""
    if covariances[0].rooted and covariances[0].ridge:
        return _ridged(covariances, means)
    n_classes, n_columns = means.shape
    matrices = np.array([covariance.matrix() for covariance in covariances])
    sds = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
    roots = np.linalg.cholesky(matrices / sds[:, None] / sds[:, :, None])
    constants = -np.log(roots.diagonal(axis1=1, axis2=2) * sds).sum(axis=1, keepdims=True)
    constants -= n_columns * log(2 * pi) / 2
    slopes = np.linalg.inv(roots) / (sqrt(2) * sds[:, None])
    intercepts = slopes @ (centre - means)[:, :, None]
    maps = np.concatenate([intercepts, slopes], axis=2).swapaxes(0, 1)
    bands = [
        np.concatenate(maps[start : start + _BAND, :, : 1 + start + _BAND])
        for start in range(0, n_columns, _BAND)
    ]

    def score(values: Floats) -> Floats:
        terms = np.empty((1 + n_columns, values.shape[1]))
        terms[0] = 1
        np.subtract(values, centre[:, None], out=terms[1:])
        z = np.empty((n_columns * n_classes, values.shape[1]))
        for start, band in zip(range(0, len(z), _BAND * n_classes), bands, strict=True):
            np.matmul(band, terms[: band.shape[1]], out=z[start : start + len(band)])
        by_class = z.reshape(n_columns, n_classes, values.shape[1])
        return constants - np.einsum("ikj,ikj->kj", by_class, by_class)  # type: ignore[no-any-return]

    return score


def _ridged(covariances: Sequence[Covariance], means: Floats) -> Score:
    """For wide data: outside the few directions of its root, a matrix is its ridge alone."""
    parts = []
    for covariance in covariances:
        _, sizes, directions = np.linalg.svd(covariance.values, full_matrices=False)
        stretch = np.log1p(sizes**2 / covariance.ridge) / 2
        constant = -stretch.sum() - means.shape[1] * log(2 * pi * covariance.ridge) / 2
        parts.append((np.sqrt(-np.expm1(-stretch))[:, None] * directions, constant))

    def score(values: Floats) -> Floats:
        scores = np.empty((len(means), values.shape[1]))
        for k, (shrink, constant) in enumerate(parts):
            z = values - means[k, :, None]
            z -= shrink.T @ (shrink @ z)
            scores[k] = constant - np.einsum("ij,ij->j", z, z) / (2 * covariances[k].ridge)
        return scores

    return score

"""Covariance matrices: pooled, regularised, singular or too wide to write out."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Mask

# A class's own columns are collinear when their correlation matrix has an eigenvalue below this.
SINGULAR = 1e-11


class Regularization(NamedTuple):
    """The options of `joint` that act on the covariances."""

    gamma: float
    lambda_: float
    tol: float
    mle: bool


class Whitening(NamedTuple):
    """The map to independent unit normals, and the log of the covariance's determinant.

    `collinear` marks the columns that have a part in a direction that was left out.
    """

    matrix: Floats
    log_determinant: float
    collinear: Mask


class Covariance(NamedTuple):
    """`values`, or if `rooted` ``values.T @ values``, with `ridge` added to the diagonal."""

    values: Floats
    rooted: bool
    ridge: float = 0.0

    def variances(self) -> Floats:
        own = (self.values**2).sum(axis=0) if self.rooted else self.values.diagonal()
        return own + self.ridge

    def matrix(self) -> Floats:
        own = self.values.T @ self.values if self.rooted else self.values
        return own + self.ridge * np.eye(len(own)) if self.ridge else own

    def times(self, vectors: Floats) -> Floats:
        own: Floats = self.values @ vectors
        return (self.values.T @ own if self.rooted else own) + self.ridge * vectors

    def only(self, columns: Mask) -> Covariance:
        if np.count_nonzero(columns) == len(columns):
            return self
        rows = self.values if self.rooted else self.values[columns]
        return self._replace(values=rows[:, columns])

    def whitening(self, least: float) -> Whitening:
        """Without the directions in which standardised columns have a variance up to `least`."""
        sds = np.sqrt(self.variances())
        if self.rooted:
            _, sizes, directions = np.linalg.svd(self.values / sds, full_matrices=False)
            sizes = sizes**2
        else:
            sizes, vectors = np.linalg.eigh(self.matrix() / sds / sds[:, None])
            directions = vectors.T
        collinear = np.zeros(len(sds), bool)
        if np.count_nonzero(kept := sizes > least) < len(sds):
            sizes, directions = sizes[kept], directions[kept]
            collinear = (directions**2).sum(axis=0) < 1 - max(least, 1e-10)
        log_determinant = 2 * np.log(sds).sum() + np.log(sizes).sum()
        return Whitening(directions / sds / np.sqrt(sizes)[:, None], log_determinant, collinear)


def covariances(
    products: Floats, rooted: bool, freedom: Floats, gamma: float = 0, lambda_: float = 0
) -> list[Covariance]:
    """Friedman's blend of each matrix of `products`, over its `freedom`, with all of them pooled.

    One without freedom is the pooled one.
    """
    blends = []
    every = products if rooted else products.sum(axis=0)
    for k, own_freedom in enumerate(freedom.tolist()):
        own = (1 - lambda_) / own_freedom if own_freedom > 0 else 0.0
        pooled = (lambda_ if own_freedom > 0 else 1) / freedom.sum()
        if rooted:
            shares = pooled + own * (np.arange(len(freedom)) == k)
            values = (np.sqrt(shares)[:, None, None] * every).reshape(-1, every.shape[2])
            values = values[values.any(axis=1)]
        else:
            values = own * products[k] + pooled * every
        blend = Covariance(values, rooted)
        if gamma:
            kept = sqrt(1 - gamma) if rooted else 1 - gamma
            blend = Covariance(kept * values, rooted, gamma * float(blend.variances().mean()))
        blends.append(blend)
    return blends

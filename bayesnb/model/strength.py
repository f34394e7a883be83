"""How much each term matters, by the model's own account.

A term's strength is how far it alone moves the posterior from the prior, in nats, on average. At a
weight of 1, that is its mutual information with the class.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import inf

import numpy as np

from bayesnb.core.arrays import Floats, Mask
from bayesnb.families.pictures import Bars, Curves, Effects, Normals, Picture
from bayesnb.model.model import Model

# An empty cell is scored by a floor, and so never rules a class out.
_LEAST_EVIDENCE = -15.0
# A joint normal is averaged over about this many points.
_NORMAL_POINTS = 1024


def is_weighted(model: Model) -> bool:
    return any(term.weight != 1 for term in model.spec.structure or ())


def strengths(model: Model) -> dict[Hashable, float]:
    """Each term's strength, the strongest first; equals keep their order."""
    found = {
        name: strength(term.picture(), model.priors, term.weight, term.limit)
        if term.weight
        else 0.0
        for name, term in model.terms.items()
    }
    return dict(sorted(found.items(), key=lambda item: -round(item[1], 12)))


def strength(picture: Picture, priors: Floats, weight: float = 1, limit: float = inf) -> float:
    if picture is None:
        return 0.0
    total = float(cell_strengths(picture, priors, weight, limit).sum())
    if isinstance(picture, Bars) and picture.draws and total:
        # Each draw tells the same share of what is still unknown.
        unknown = -float(priors[priors > 0] @ np.log(priors[priors > 0]))
        return unknown * (1 - max(1 - total / unknown, 0) ** picture.draws)  # type: ignore[no-any-return]
    return total


def cell_strengths(
    picture: Picture, priors: Floats, weight: float = 1, limit: float = inf
) -> Floats:
    """What each level, bin or point of the picture adds to its strength."""
    possible = priors > 0
    evidence, shares = _cells(picture, priors, possible)
    if not shares.any():
        return shares
    evidence = np.maximum(evidence - evidence.max(axis=0), max(-limit, _LEAST_EVIDENCE))
    prior = priors[possible, None]
    ratio = np.exp(weight * evidence)
    ratio /= (prior * ratio).sum(axis=0)
    moved = (prior * ratio * np.log(ratio + 1e-300)).sum(axis=0)
    parts: Floats = np.maximum(moved, 0) * shares / shares.sum()
    return parts


def _cells(picture: Picture, priors: Floats, possible: Mask) -> tuple[Floats, Floats]:
    """The evidence, possible classes by cells, and how common each cell is."""
    assert picture is not None
    if isinstance(picture, Effects):
        evidence = picture.evidence[possible].reshape(possible.sum(), -1)
        return np.nan_to_num(evidence, neginf=-1e300), picture.shares.ravel()
    if isinstance(picture, Normals):
        evidence = _at_typical_points(picture.means[possible], picture.covariances[possible])
        return evidence, priors[possible].repeat(evidence.shape[1] // len(evidence))
    masses = np.nan_to_num(picture.heights.to_numpy(np.float64)[possible], posinf=0)
    if isinstance(picture, Curves) and masses.shape[1] > 1:
        masses *= np.gradient(picture.heights.columns.to_numpy(np.float64))
    evidence = np.log(masses + 1e-300)
    totals = masses.sum(axis=1)
    return evidence, priors[possible] / np.where(totals > 0, totals, 1) @ masses


def _at_typical_points(means: Floats, covariances: Floats) -> Floats:
    """Each class's log density at the same fixed sample from each class in turn."""
    sds = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2).max(axis=0))
    sds = np.where(sds > 0, sds, 1)
    # The ridge keeps a singular matrix from failing.
    roots = np.linalg.cholesky(covariances / sds / sds[:, None] + 1e-9 * np.eye(len(sds)))
    half = np.random.default_rng(0).normal(
        size=(len(sds), max(_NORMAL_POINTS // 2 // len(means), 2))
    )
    centres = ((means - means[0]) / sds)[:, :, None]
    points = np.concatenate(centres + roots @ np.hstack([half, -half]), axis=1)
    return np.array(
        [
            -0.5 * (np.linalg.solve(root, points - centre) ** 2).sum(axis=0)
            - np.log(root.diagonal()).sum()
            for centre, root in zip(centres, roots, strict=True)
        ]
    )

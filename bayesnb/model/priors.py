"""Class priors, from any of the ways to give them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import Levels
from bayesnb.families.base import number_option

# Pairs of label and weight; the labels are None if the weights go in level order.
Shares = tuple[tuple[Hashable, float], ...]
Prior = str | Shares
_RULES = ("proportional", "uniform", "smoothed")


class _OfWhole(tuple[tuple[Hashable, float], ...]):
    """Shares that suit all the rows, given to a model of only some."""


def for_parts(prior: Shares, classes: Levels, counts: Floats) -> Shares:
    """`prior`, checked on these `counts`, for models of some rows, which may lack a class."""
    return _OfWhole(zip(classes.labels, class_priors(prior, classes, counts, 0), strict=True))


def read_prior(prior: Any) -> Prior:
    if prior is None:
        return "proportional"
    if isinstance(prior, Mapping | pd.Series):
        if any(label is None for label, _ in prior.items()):
            raise ValueError("The prior names None, which is a missing value and not a class.")
        return tuple((label, number_option("Each prior", p)) for label, p in prior.items())
    if isinstance(prior, str) and prior in _RULES:
        return prior
    if np.ndim(prior) != 1:
        raise ValueError(
            f"prior is None, 'uniform', 'smoothed', a mapping or a sequence; not {show(prior)}."
        )
    return tuple((None, number_option("Each prior", p)) for p in prior)


def rule_weights(rule: str, counts: Floats, laplace: float) -> Floats:
    """Each class's prior before rescaling, which depends on its own count alone."""
    weights = {"proportional": counts, "uniform": np.ones(1), "smoothed": counts + laplace}
    return np.where(counts > 0, weights[rule], 0.0)


def class_priors(prior: Prior, classes: Levels, counts: Floats, laplace: float) -> Floats:
    if isinstance(prior, str):
        weights = rule_weights(prior, counts, laplace)
    else:
        if isinstance(prior, _OfWhole):
            met = {label for label, count in zip(classes.labels, counts, strict=True) if count}
            prior = tuple(share for share in prior if share[0] in met)
        weights = _by_label(labelled_prior(prior, classes), classes, counts)
        for k in np.flatnonzero((weights > 0) & (counts == 0)):
            label = show(classes.labels[k])
            raise DataError(f"Class {label} has no rows, so its prior must be 0.")
        if not weights.any():
            raise DataError("The prior must be above 0 for some class.")
        weights /= weights.max()
    return weights / float(weights.sum())


def labelled_prior(prior: Shares, classes: Levels) -> Shares:
    """`prior` bound to the labels of `classes`, if it was given in level order."""
    if all(label is not None for label, _ in prior):
        return prior
    if len(prior) != len(classes):
        raise DataError(
            f"The prior has {len(prior)} values for {len(classes)} classes: "
            f"{show_all(classes.labels)}."
        )
    if classes.origin != "declared" and not all(str(x).isascii() for x in classes.labels):
        raise DataError(
            f"R's order of the labels {show_all(classes.labels)} depends on its locale, so a "
            "sequence is ambiguous. Give the prior as a mapping from label to probability."
        )
    return tuple(zip(classes.labels, (weight for _, weight in prior), strict=True))


def _by_label(prior: Shares, classes: Levels, counts: Floats) -> Floats:
    weights = np.full(len(classes), np.nan)
    for label, weight in prior:
        k = classes.find(label)
        if k < 0 and weight > 0:
            raise DataError(
                f"The prior names {show(label)}, but the classes are {show_all(classes.labels)}."
            )
        if k >= 0 and not np.isnan(weights[k]):
            raise DataError(f"The prior names class {show(label)} twice.")
        if k >= 0:
            weights[k] = weight
    if unnamed := [classes.labels[k] for k in np.flatnonzero(np.isnan(weights) & (counts > 0))]:
        raise DataError(f"The prior leaves out {show_all(unnamed)}. Name every class.")
    return np.where(np.isnan(weights), 0.0, weights)

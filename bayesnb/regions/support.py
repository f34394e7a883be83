"""The values that a family can score."""

from __future__ import annotations

import numpy as np

from bayesnb.arrays import Floats
from bayesnb.families import bernoulli, kde, lognormal, multinomial, poisson
from bayesnb.families.base import Family


def nearest_supported(family: Family, values: Floats) -> Floats:
    """`values`, each moved into the family's support if it lies outside."""
    if isinstance(family, lognormal):
        return np.maximum(values, np.finfo(np.float64).tiny)
    if isinstance(family, poisson):
        return np.maximum(values.round(), 0)
    if isinstance(family, bernoulli | multinomial):
        return np.maximum(values, 0)
    if isinstance(family, kde) and family.bounds is not None:
        return np.clip(values, *family.bounds)  # type: ignore[no-any-return]
    return values

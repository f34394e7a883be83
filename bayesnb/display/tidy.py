"""A model's parameters as one long table."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.families.base import Estimate, Setting
from bayesnb.model.model import Model

_DENSITY_PARAMETERS = ("n", "bw")


class _Cells(NamedTuple):
    """A term's table: classes by columns."""

    values: Floats
    columns: list[Hashable]


class _Unframed(Setting):
    """Hands tables over as arrays: a frame for each of 50,000 terms would take many seconds."""

    def frame(self, values: Floats, columns: Any) -> Any:
        return _Cells(values, list(columns))


def parameter_table(model: Model) -> pd.DataFrame:
    """A row for each term, class and parameter. A class without rows has only its prior."""
    present = np.flatnonzero(model.digest.counts > 0)
    estimates = {id(estimate): _unframed(estimate) for estimate in model.estimates.values()}
    terms: list[Hashable] = ["(prior)"]
    families: list[str | None] = [None]
    parameters: list[Hashable] = ["probability"] * len(model.classes)
    levels: list[Hashable] = [None] * len(model.classes)
    values, widths = [model.priors], []
    for name, place in model.terms.items():
        table = estimates[id(place.estimate)].table(place.j)
        cells, columns = _of_densities(table) if isinstance(table, Mapping) else table
        # The families that can have an empty cell are those that tabulate probabilities.
        if place.family.has_empty_cells:
            parameters += ["probability"] * len(columns) * len(present)
            levels += columns * len(present)
        else:
            parameters += columns * len(present)
            levels += [None] * len(columns) * len(present)
        terms.append(name)
        families.append(place.family.name)
        values.append((cells if isinstance(table, Mapping) else cells[present]).ravel())
        widths.append(len(columns))
    sizes = list(map(len, values))
    classes = np.tile(present, len(widths)).repeat(np.repeat(widths, len(present)))
    codes = np.concatenate([np.arange(len(model.classes)), classes])
    return pd.DataFrame(
        {
            "term": _objects(terms).repeat(sizes),
            "family": _objects(families).repeat(sizes),
            "class": pd.Categorical.from_codes(codes, dtype=model.class_dtype),
            "parameter": _objects(parameters),
            "level": pd.Series(_objects(levels), dtype=object),
            "estimate": np.concatenate(values),
        }
    )


def _unframed(estimate: Estimate) -> Estimate:
    twin = copy.copy(estimate)
    twin.setting = _Unframed(**vars(estimate.setting))
    return twin


def _of_densities(densities: Mapping[Hashable, Any]) -> _Cells:
    """There is one density for each class with rows, or none if the term carries no evidence."""
    rows = [[getattr(x, name) for name in _DENSITY_PARAMETERS] for x in densities.values()]
    if not rows:
        return _Cells(np.empty((0, 0)), [])
    return _Cells(np.array(rows, dtype=np.float64), list(_DENSITY_PARAMETERS))


def _objects(labels: Iterable[Hashable]) -> np.ndarray[Any, Any]:
    """Labels keep their types, and a tuple stays one label."""
    return np.fromiter(labels, dtype=object)

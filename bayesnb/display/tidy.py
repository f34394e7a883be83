"""A model's parameters as one long table."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.model.model import Model


def parameter_table(model: Model) -> pd.DataFrame:
    """A row for each term, class and parameter. A class without rows has only its prior."""
    present = np.flatnonzero(model.present)
    terms: list[Hashable] = ["(prior)"]
    families: list[str | None] = [None]
    parameters: list[Hashable] = ["probability"] * len(model.classes)
    levels: list[Hashable] = [None] * len(model.classes)
    values, widths = [model.priors], []
    for name, term in model.terms.items():
        cells, names, of_levels = term.parameters()
        columns = list(names)
        if of_levels:
            parameters += ["probability"] * len(columns) * len(present)
            levels += columns * len(present)
        else:
            parameters += columns * len(present)
            levels += [None] * len(columns) * len(present)
        terms.append(name)
        families.append(term.family.name)
        values.append(cells[present].ravel())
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


def _objects(labels: Iterable[Hashable]) -> np.ndarray[Any, Any]:
    """Labels keep their types, and a tuple stays one label."""
    return np.fromiter(labels, dtype=object)

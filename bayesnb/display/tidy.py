"""A model's parameters as one long table."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.families.uncertainty import check_level, of_share
from bayesnb.model.model import Model
from bayesnb.model.priors import rule_weights


def parameter_table(model: Model, level: float) -> pd.DataFrame:
    """A row for each term, class and parameter. A class without rows has only its prior."""
    check_level(level)
    present = np.flatnonzero(model.present)
    terms: list[Hashable] = ["(prior)"]
    families: list[str | None] = [None]
    parameters: list[Hashable] = ["probability"] * len(model.classes)
    levels: list[Hashable] = [None] * len(model.classes)
    values, widths, spreads = [model.priors], [], [_of_priors(model, level)]
    with np.errstate(all="ignore"):
        stated = {id(estimate): estimate.uncertainty(level) for _, estimate, _ in model.batches}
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
        own = stated.get(id(term.estimate))
        spread = np.full((3, *cells.shape), np.nan) if own is None else own[term.position]
        spreads.append(spread[:, present].reshape(3, -1))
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
            **dict(zip(("std_error", "lower", "upper"), np.hstack(spreads), strict=True)),
        }
    )


def _of_priors(model: Model, level: float) -> Floats:
    """A prior that was given, and not estimated, has no error."""
    options, trials = model.spec.options, np.nan
    if options.prior in ("proportional", "smoothed"):
        trials = rule_weights(options.prior, model.summary.counts, options.laplace).sum()
    return of_share(model.priors, np.where(model.present, trials, np.nan), level)


def _objects(labels: Iterable[Hashable]) -> np.ndarray[Any, Any]:
    """Labels keep their types, and a tuple stays one label."""
    return np.fromiter(labels, dtype=object)

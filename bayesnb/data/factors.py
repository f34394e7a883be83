"""Many columns as factors. Short text is coded together, as calls outweigh a few cells."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import chain, compress
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from bayesnb.core import parallel
from bayesnb.core.levels import Levels, in_order
from bayesnb.data.arrow import is_arrow_text
from bayesnb.data.columns import Factor, factorize, read_factor

SHORT_ROWS = 1 << 13
_COLUMNS_AT_ONCE, _CELLS_AT_ONCE = 64, 1 << 17
# Hashing a string in Arrow takes as long as so many numbers, and leaves other threads free.
_ARROW_CELL = 8


def is_short_text(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return (
            values.dtype == object and len(values) <= SHORT_ROWS and infer_dtype(values) == "string"
        )
    return (
        isinstance(values, pd.arrays.StringArray | pd.arrays.ArrowStringArray)
        and 0 < len(values) <= SHORT_ROWS
    )


def read_factors(columns: Sequence[Any], names: Sequence[Hashable]) -> list[Factor]:
    """`read_factor` of each of the columns of one table."""
    found = list(columns)
    uncoded = [j for j, own in enumerate(found) if type(own) not in (pd.Categorical, Factor)]
    if uncoded:
        n_rows, text = len(found[0]), [j for j in uncoded if is_short_text(found[j])]
        step = min(_COLUMNS_AT_ONCE, _CELLS_AT_ONCE // max(n_rows, 1))
        groups = [text[at] for at in parallel.slices(len(text), step)]
        groups += [[j] for j in sorted({*uncoded} - {*text})]

        def read(group: list[int]) -> list[Factor]:
            own = [columns[j] for j in group]
            return _read_together(own) if own[1:] else [read_factor(own[0], names[group[0]])]

        work = n_rows * sum([_ARROW_CELL if is_arrow_text(found[j]) else 1 for j in uncoded])
        coded = parallel.run(read, groups, work) if groups[1:] else map(read, groups)
        for j, factor in zip(chain(*groups), chain(*coded), strict=True):
            found[j] = factor
    return list(map(read_factor, found, names))


def _read_together(columns: Sequence[Any]) -> list[Factor]:
    codes, met = factorize(columns)
    places = dict(zip(met, range(1, len(met) + 1), strict=True))
    places.pop(None, None)
    labels = in_order(places)
    order = np.array([places[label] for label in labels], np.intp)
    # Each column gets a row of cells: one for the code -1, then one for each label met.
    shape = len(columns), len(met) + 1
    keys = codes.reshape(shape[0], -1) + np.arange(1, prod(shape) + 1, shape[1])[:, None]
    occurs, lookup = np.zeros(shape, bool), np.zeros(shape, np.min_scalar_type(-shape[1]))
    occurs.ravel()[keys] = True
    occurs = occurs.take(order, axis=1)
    lookup[:, order] = occurs.cumsum(axis=1)
    found = [tuple(compress(labels, flags)) for flags in occurs.tolist()]
    levels = {own: Levels(own, "text" if own else "coded") for own in set(found)}
    return list(map(Factor, (lookup - 1).take(keys), map(levels.__getitem__, found)))

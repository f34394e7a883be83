"""Many columns as factors. Short text is coded together, as calls outweigh a few cells."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from bayesnb.core import parallel
from bayesnb.core.levels import Levels
from bayesnb.data.arrow import is_arrow_text, joined_text
from bayesnb.data.columns import Factor, read_factor

SHORT_ROWS = 1 << 13
_COLUMNS_AT_ONCE, _CELLS_AT_ONCE = 64, 1 << 16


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
    if len(text := [j for j in uncoded if is_short_text(found[j])]) > 1:
        step = min(_COLUMNS_AT_ONCE, _CELLS_AT_ONCE // len(found[0]))
        for group in map(text.__getitem__, parallel.slices(len(text), step)):
            for j, factor in zip(group, _read_together([found[j] for j in group]), strict=True):
                found[j] = factor
        uncoded = [j for j in uncoded if type(found[j]) is not Factor]
    if not uncoded:
        return list(map(read_factor, found, names))
    pairs = list(zip(found, names, strict=True))
    return parallel.run(lambda pair: read_factor(*pair), pairs, len(uncoded) * len(found[0]))


def _read_together(columns: Sequence[Any]) -> list[Factor]:
    is_arrow = all(map(is_arrow_text, columns))
    cells = joined_text(columns) if is_arrow else np.concatenate(columns, dtype=object)
    every = read_factor(cells, None)
    # Each column gets a row of flags: one for the missing, then one for each label.
    labels = every.levels.labels
    occurs = np.zeros((len(columns), len(labels) + 1), dtype=bool)
    keys = (
        every.codes.reshape(len(columns), -1)
        + np.arange(1, occurs.size + 1, len(labels) + 1)[:, None]
    )
    occurs.ravel()[keys] = True
    occurs[:, 0] = False
    codes = (occurs.cumsum(axis=1, dtype=every.codes.dtype) - 1).take(keys)
    found = (tuple(compress(labels, flags)) for flags in occurs[:, 1:].tolist())
    return [
        Factor(own, Levels(met, "text" if met else "coded"))
        for own, met in zip(codes, found, strict=True)
    ]

"""Short columns of text, coded together: the calls for each one would outweigh its cells."""

from __future__ import annotations

from collections.abc import Sequence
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


def read_together(columns: Sequence[Any]) -> list[Factor]:
    """`read_factor` of each of these columns of short text."""
    step = min(_COLUMNS_AT_ONCE, _CELLS_AT_ONCE // len(columns[0]))
    return [x for part in parallel.slices(len(columns), step) for x in _read(columns[part])]


def _read(columns: Sequence[Any]) -> list[Factor]:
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

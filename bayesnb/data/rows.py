"""Values given beside the data, one for each row: labels, weights and masks."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, show
from bayesnb.data.columns import as_array, column_kind, read_numbers


def aligned(values: Any, index: pd.Index, name: str, labelled: bool = True) -> Any:
    """`values` as an array for the rows of `index`, which a Series must share if `labelled`."""
    array = as_array(values, name)
    if len(array) != len(index):
        raise DataError(f"{name} has {len(array):,} values for {len(index):,} rows.")
    if labelled and isinstance(values, pd.Series | pd.DataFrame) and not values.index.equals(index):
        raise DataError(
            f"The index of {name} does not match that of the rows it goes with. Use .reindex() "
            "to pair them by label, or .to_numpy() to pair them by position."
        )
    return array


def read_weights(values: Any, row_label: Callable[[int], Hashable]) -> Floats:
    weights = read_numbers(values, "weights").astype(np.float64, copy=False)
    usable = (weights >= 0) & (weights <= 1e100)
    if not usable.all():
        row = int(usable.argmin())
        raise DataError(
            f"weights must be frequencies: not negative, missing or infinite. Row "
            f"{show(row_label(row))} has {weights[row]:g}."
        )
    return weights


def read_mask(values: Any) -> Mask:
    """The rows that are true; a missing value is not, as in R's subset()."""
    if len(values) and column_kind(values, "subset") != "flag":
        raise DataError(
            "subset must be true or false for each row, or an expression such as 'Year < 2005'. "
            "To pick rows by position or label, pass data.iloc[rows] or data.loc[rows]."
        )
    return np.asarray(read_numbers(values, "subset") == 1)

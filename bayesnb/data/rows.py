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
    if labelled and (own := index_of(values)) is not None and not own.equals(index):
        by_label = "; if they go by label, use .reindex()" if is_reordering(own, index) else ""
        raise DataError(
            f"The index of {name} does not match that of the rows it goes with. If both are in "
            f"the same order, pair them by position with .to_numpy(){by_label}."
        )
    return array


def index_of(values: Any) -> pd.Index | None:
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def is_reordering(first: pd.Index, second: pd.Index) -> bool:
    """Whether both have the same labels, once each."""
    return first is second or (
        len(first) == len(second)
        and first.nlevels == second.nlevels
        and first.is_unique
        and bool(first.isin(second).all())
    )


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

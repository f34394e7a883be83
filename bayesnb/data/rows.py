"""Values given beside the data, one for each row: labels, weights and masks."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.data.columns import as_array, column_kind, read_numbers

_SUBSET = (
    "subset must be true or false for each row, an expression such as 'Year < 2005', or an Index "
    "of row labels."
)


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
        raise DataError(_SUBSET)
    return np.asarray(read_numbers(values, "subset") == 1)


def refuse_row_numbers(subset: Any) -> None:
    """Bare numbers could count from 0 or, as in R, from 1, or be labels, or stand for flags."""
    values = as_array(subset, "subset")
    if len(values) and column_kind(values, "subset") != "flag":
        raise DataError(
            f"{_SUBSET} For labels, pass pd.Index(rows). For positions from 0, pass "
            "np.isin(range(n), rows) with n rows in all; R's count from 1, so subtract 1 first."
        )


def labelled_positions(labels: pd.Index, index: pd.Index) -> Ints:
    """The rows of `index` with these labels. A label given twice gives its row twice, as in R."""
    positions = index.get_indexer_for(labels)
    if (positions < 0).any():
        absent = labels[~labels.isin(index)]
        raise DataError(f"subset names rows that the data lacks: {show_all(absent)}.")
    if len(positions) > len(labels):
        shared = labels[labels.isin(index[index.duplicated()])]
        raise DataError(
            f"subset names {show(shared[0])}, which labels several rows. Pass true or false for "
            "each row, or draw the labels after .reset_index(drop=True)."
        )
    return positions

"""From whatever was given as data to a source of rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.data.cluster import Cluster, is_dask_frame
from bayesnb.data.containers import is_contingency_table
from bayesnb.data.rows import read_mask
from bayesnb.data.sources import Chunks, Memory, Rows, Source, rows_of


def open_source(data: Any, labels: Any, weights: Any, subset: Any, progress: bool) -> Source:
    """`labels`, `weights` and `subset` are None, or have a value for each row."""
    if is_dask_frame(data) or is_chunks(data):
        if not (labels is weights is subset is None):
            raise TypeError(
                "Data in chunks or partitions needs a formula, weights as a column's name and "
                "subset as an expression."
            )
        return Cluster(data) if is_dask_frame(data) else Chunks(data, progress)
    if isinstance(data, pd.Series) and not is_contingency_table(data):
        if labels is None:
            raise DataError(
                "A Series is data only as a contingency table, with a named MultiIndex."
            )
        data = data.to_frame()
    rows = rows_of(data)
    if weights is not None and rows.weights is not None:
        raise DataError("A contingency table's counts are its weights; it takes no others.")

    table = rows.table
    labels = None if labels is None else table.beside(labels, "y")
    rows = Rows(
        table, labels, rows.weights if weights is None else table.beside(weights, "weights")
    )
    return Memory(rows if subset is None else rows.where(read_mask(table.beside(subset, "subset"))))


def is_chunks(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return len(data) > 0 and hasattr(data[0], "columns")
    is_whole = hasattr(data, "shape") or isinstance(data, Mapping | str)
    return not is_whole and (callable(data) or isinstance(data, Iterable))

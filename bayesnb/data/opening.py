"""From whatever was given as data to a source of rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.data.cluster import Cluster, is_dask_frame
from bayesnb.data.containers import is_column, is_contingency_table, one_column, read_if_stream
from bayesnb.data.rows import index_of, labelled_positions, read_mask, refuse_row_numbers
from bayesnb.data.sources import Chunks, Memory, Rows, Source, rows_of


def open_source(data: Any, labels: Any, weights: Any, subset: Any, progress: bool) -> Source:
    """`labels` and `weights` are None or have a value for each row; `subset` may be an Index."""
    data = data if labels is None else read_if_stream(data)
    if is_dask_frame(data) or is_chunks(data):
        if not (labels is weights is subset is None):
            raise TypeError(
                "Data in chunks or partitions needs a formula, weights as a column's name and "
                "subset as an expression."
            )
        return Cluster(data) if is_dask_frame(data) else Chunks(data, progress)
    if labels is not None and is_column(data):
        data = one_column(data)
    elif is_column(data) and not is_contingency_table(data):
        raise DataError("A Series is data only as a contingency table, with a named MultiIndex.")
    rows = rows_of(data)
    if weights is not None and rows.weights is not None:
        raise DataError("A contingency table's counts are its weights; it takes no others.")

    table = rows.table
    rows = Rows(
        table,
        None if labels is None else table.beside(labels, "y"),
        rows.weights if weights is None else table.beside(weights, "weights"),
    )
    if isinstance(subset, pd.Index) and subset.inferred_type != "boolean":
        # The rows of a matrix go by the labels of its y.
        index = table.index if (own := index_of(labels)) is None else own
        return Memory(rows.take(labelled_positions(subset, index)))
    if subset is not None:
        refuse_row_numbers(subset)
        rows = rows.where(read_mask(table.beside(subset, "subset")))
    return Memory(rows)


def is_chunks(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return len(data) > 0 and hasattr(data[0], "columns")
    is_whole = hasattr(data, "shape") or isinstance(data, Mapping | str) or is_column(data)
    return not is_whole and (callable(data) or isinstance(data, Iterable))

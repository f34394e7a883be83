"""The things that users keep data in, each seen as a `Table`."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.api.types import is_list_like

from bayesnb.core.errors import DataError
from bayesnb.data.arrow import is_arrow
from bayesnb.data.columns import as_array, name_of, read_factor
from bayesnb.data.frames import ArrowTable, FrameTable
from bayesnb.data.matrices import MatrixTable
from bayesnb.data.table import Table


def as_table(data: Any, names: Sequence[Hashable] | None = None, by_position: bool = True) -> Table:
    """`data` as a table, for a model that reads the columns `names`, if there is one yet.

    The columns of a bare matrix take those names if they go `by_position`, else 0, 1, ...
    """
    if isinstance(data, pd.DataFrame):
        return FrameTable(data)
    if isinstance(data, Table):
        return data
    if is_contingency_table(data, names):
        return FrameTable(cells_of(data))
    if isinstance(data, pd.Series) and _is_row(data, names):
        return _one_row(data.index.tolist(), data.tolist(), 0 if data.name is None else data.name)
    if is_column(data):
        return one_column(data, names)
    if isinstance(data, Mapping | np.ndarray | list | tuple) or _is_sparse(data):
        if _is_sparse(data) or not _has_named_fields(data):
            return MatrixTable.of(data, names if by_position else None)
        if isinstance(data, Mapping) and not any(map(is_list_like, data.values())):
            return _one_row(list(data), list(data.values()), 0)
        return _of_fields(data)
    if fetch := next((x for x in ("collect", "compute") if hasattr(data, x)), None):
        raise TypeError(
            f"This {type(data).__name__} holds no rows yet. Call .{fetch}() on it first."
        )
    if hasattr(data, "__arrow_c_stream__") or (is_arrow(data) and hasattr(data, "columns")):
        return ArrowTable(data)
    raise TypeError(
        f"The data must be a frame, a dict of columns or a matrix, not {type(data).__name__}."
    )


def read_if_stream(data: Any) -> Any:
    """`data` in a form that can be read again and again. An Arrow stream gives its rows once."""
    is_stream = hasattr(data, "__arrow_c_stream__") and not hasattr(data, "__len__")
    return as_table(data) if is_stream else data


def is_column(data: Any) -> bool:
    """Whether `data` is a Series or array of pandas, Polars or Arrow."""
    if is_arrow(data):
        return hasattr(data, "to_numpy") and not hasattr(data, "columns")
    return isinstance(data, pd.Series | pd.Index | ExtensionArray)


def one_column(values: Any, names: Sequence[Hashable] | None = None) -> Table:
    """Its name is its own. Where it or a model's one predictor has none, they are each other's."""
    name = name_of(values)
    if (
        names is not None
        and len(names) == 1
        and not (isinstance(name, str) and isinstance(names[0], str))
    ):
        name = names[0]
    index = values.index if isinstance(values, pd.Series) else None
    frame = pd.DataFrame({0: as_array(values, "x")}, index, copy=False)
    return FrameTable(
        frame.set_axis([0 if name is None else name], axis=1), has_labels=index is not None
    )


def is_contingency_table(data: Any, names: Sequence[Hashable] | None = None) -> bool:
    """Whether `data` is counts under a MultiIndex, and that names some of a model's columns."""
    if not (isinstance(data, pd.Series) and isinstance(data.index, pd.MultiIndex)):
        return False
    return names is None or any(name in names for name in data.index.names)


def cells_of(counts: pd.Series[Any]) -> pd.DataFrame:
    """The cells of a contingency table. Every variable is a factor, as in R."""
    if None in counts.index.names:
        raise DataError("A contingency table needs a name for each level of its MultiIndex.")
    index = counts.index
    factors = {n: read_factor(index.get_level_values(j), n) for j, n in enumerate(index.names)}
    columns = {n: pd.Categorical.from_codes(f.codes, f.levels.index()) for n, f in factors.items()}
    return pd.DataFrame(columns, index=index)


def _is_row(series: pd.Series[Any], names: Sequence[Hashable] | None) -> bool:
    """Whether the index of `series` names columns, as opposed to rows."""
    if names is None:
        return True
    if series.index.dtype.kind in "iu":
        # Numbers may be either. A row is no wider than the predictors and a response.
        fits = len(series) <= len(names) + (len(names) > 1)
        return fits and set(map(str, names)) <= set(map(str, series.index))
    if isinstance(series.name, str) and series.name in names:
        return False
    return len(names) > 1 or names[0] in series.index.to_flat_index()


def _one_row(names: list[Hashable], cells: list[Any], label: Hashable) -> Table:
    row = np.fromiter(cells, dtype=object, count=len(cells))[None]
    return MatrixTable(row, names, pd.RangeIndex(1) if label == 0 else pd.Index([label]))


def _of_fields(data: Any) -> Table:
    """A dict of columns, or records."""
    if isinstance(data, Mapping):
        data = {name: as_array(x, name) if is_arrow(x) else x for name, x in data.items()}
    try:
        frame = pd.DataFrame(data)
    except ValueError as error:
        raise DataError(f"The columns do not make a table: {error}.") from None
    return FrameTable(frame, has_labels=not frame.index.equals(pd.RangeIndex(len(frame))))


def _is_sparse(data: Any) -> bool:
    scipy_sparse = sys.modules.get("scipy.sparse")
    return scipy_sparse is not None and bool(scipy_sparse.issparse(data))


def _has_named_fields(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, Mapping) or (len(data) > 0 and isinstance(data[0], Mapping))

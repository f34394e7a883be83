"""The types of the public functions' arguments."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ArrowStream(Protocol):
    """A Polars frame or Series, or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class SparseMatrix(Protocol):
    def tocsr(self) -> object: ...


class DaskFrame(Protocol):
    def to_delayed(self) -> Any: ...


# A value for each row.
Column: TypeAlias = (
    "pd.Series[Any] | pd.Index[Any] | pd.Categorical | np.ndarray[Any, Any] | Sequence[Any] "
    "| pd.api.extensions.ExtensionArray | ArrowStream"
)
# Rows in memory: a frame, a dict of columns or of one row's cells, a matrix or a table of counts.
Frame: TypeAlias = "pd.DataFrame | Mapping[Any, Any] | SparseMatrix | Column"
# Those, or chunks, a function that returns chunks, or partitions.
Data: TypeAlias = "Frame | Iterable[Frame] | Callable[[], Iterable[Frame]] | DaskFrame"
FormulaOrX: TypeAlias = "str | Frame"
PriorLike: TypeAlias = (
    "Mapping[Any, float] | pd.Series[Any] | list[float] | list[int] | tuple[float, ...] "
    "| np.ndarray[Any, Any] | Literal['uniform', 'smoothed'] | None"
)
# A column's name or an expression, or a value for each row.
Weights: TypeAlias = "str | int | Column | None"
Subset: TypeAlias = "str | Column | None"
Labels: TypeAlias = "Hashable | Iterable[Hashable]"
# Where to draw: one Axes, or one for each panel.
Where: TypeAlias = "Axes | Iterable[Axes] | None"
FilePath: TypeAlias = "str | os.PathLike[str]"
NaAction: TypeAlias = Literal["pass", "omit", "fail"]
KernelName: TypeAlias = Literal[
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
]
Bandwidth: TypeAlias = (
    float
    | Literal["nrd0", "nrd", "ucv", "bcv", "SJ", "SJ-ste", "SJ-dpi", "sj", "sj-ste", "sj-dpi"]
    | Literal["scott", "silverman", "normal_reference"]
)

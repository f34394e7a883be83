"""Between a table's cells, its dimensions and their layout in pandas."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import Levels
from bayesnb.data.columns import FLAG_LEVELS, Factor, read_factor, read_numbers
from bayesnb.data.crosstab import count_cells, side_by_side
from bayesnb.r.lists import NamedList


def read_labels(values: Any, name: Hashable) -> Factor:
    factor = read_factor(values, name)
    return factor.pruned() if factor.levels is FLAG_LEVELS else factor


def read_dimensions(
    factors: Sequence[Any], named: Mapping[str, Any], dnn: str | Sequence[str] | None
) -> tuple[list[Factor], list[Hashable]]:
    columns: list[tuple[Hashable, Any]] = []
    for values in factors:
        is_frame = isinstance(values, pd.DataFrame)
        columns += values.items() if is_frame else [(getattr(values, "name", None), values)]
    columns += named.items()
    for _, values in columns:
        if isinstance(values, NamedList):
            values.refuse_as_column()
    if not columns:
        raise TypeError("table needs at least one sequence of labels.")
    names = [name for name, _ in columns]
    if dnn is not None:
        names = [dnn] if isinstance(dnn, str) else list(dnn)
        if len(names) != len(columns):
            raise ValueError(f"dnn needs {len(columns)} names, one a dimension, not {show(dnn)}.")
    names = [
        f"{name} ({at + 1})" if name not in (None, "") and names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]
    called = distinct(names)
    arrays, _ = side_by_side(zip(map(str, called), [values for _, values in columns], strict=True))
    return list(map(read_labels, arrays, called)), names


def tabulate(factors: list[Factor], names: list[Hashable], weights: Any = None) -> pd.Series[Any]:
    levels = [factor.levels for factor in factors]
    return laid_out(count_cells(factors, weights), levels, names)  # type: ignore[no-any-return]


def laid_out(
    cells: np.ndarray[Any, Any], levels: list[Levels], names: list[Hashable], as_frame: bool = False
) -> Any:
    """An array with an axis a dimension as a frame, or as a Series whose first varies fastest."""
    labels = [own.index() for own in levels]
    axes = [pd.CategoricalIndex(x, x, name=name) for x, name in zip(labels, names, strict=True)]
    if as_frame:
        return pd.DataFrame(cells, axes[0], axes[1])
    index: pd.Index = axes[0]
    if len(axes) > 1:
        codes = np.indices(cells.T.shape).reshape(len(axes), cells.size)[::-1]
        index = pd.MultiIndex(axes, list(codes), names=names)  # type: ignore[arg-type]
    return pd.Series(cells.T.ravel(), index, name="Freq")


def read_cells(x: Any) -> tuple[list[Factor], list[Hashable], np.ndarray[Any, Any]]:
    """A table's dimensions, their names and its values, each with an entry a cell."""
    if not isinstance(x, pd.Series | pd.DataFrame):
        raise TypeError(f"A table is a Series or DataFrame of counts, not a {type(x).__name__}.")
    factors, names = [], []
    for axis, positions in zip(x.axes, np.indices(x.shape), strict=True):
        for level, name in enumerate(axis.names):
            factor = read_labels(axis.get_level_values(level), name)
            if (factor.codes < 0).any():
                raise DataError("The table has a missing label. Drop its cells, or name it.")
            factors.append(Factor(factor.codes[positions.ravel()], factor.levels))
            names.append(name)
    return factors, names, read_numbers(x.to_numpy().ravel(), "Freq")


def distinct(names: list[Hashable], taken: Hashable = None) -> list[Hashable]:
    """R's Var1, Var2, ... where a dimension has no name of its own."""
    return [
        f"Var{at + 1}" if name in (None, taken, *names[:at]) else name
        for at, name in enumerate(names)
    ]


def find_margins(margin: Any, names: list[Hashable]) -> list[int]:
    listed = margin if isinstance(margin, list | tuple | range) else [margin]
    return [_dimension(one, names) for one in listed]


def _dimension(margin: Any, names: list[Hashable]) -> int:
    numbers = range(1, len(names) + 1)
    if margin in numbers:
        return numbers.index(margin)
    if isinstance(margin, str) and names.count(margin) == 1:
        return names.index(margin)
    known = [*numbers, *(name for name in names if name is not None)]
    raise ValueError(f"margin counts from 1, as in R: {show(margin)} is not in {show_all(known)}.")

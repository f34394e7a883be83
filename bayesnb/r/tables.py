"""R's contingency tables, as pandas objects."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.data.columns import FLAG_LEVELS, Factor, read_factor, read_numbers
from bayesnb.data.containers import as_table
from bayesnb.data.crosstab import count_cells, side_by_side
from bayesnb.data.rows import read_weights
from bayesnb.data.table import Table
from bayesnb.formula.parser import DOT, Formula, parse_formula

Counts = TypeVar("Counts", "pd.Series[Any]", pd.DataFrame)


def table(*factors: Any, **named: Any) -> Any:
    """Count each combination of labels, leaving out rows with a missing one.

    Parameters
    ----------
    *factors, **named : sequences of labels, or DataFrames of them
        A keyword names its dimension. Series must have the same index.

    Returns
    -------
    DataFrame or Series
        For two factors a frame, with the first as rows. Otherwise a Series named ``Freq``.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> votes = datasets.house_votes84()
    >>> r.table(party=votes["Class"], vote=votes["V4"])
    vote          n    y
    party
    democrat    245   14
    republican    2  163
    """
    columns: list[tuple[Hashable, Any]] = []
    for values in factors:
        is_frame = isinstance(values, pd.DataFrame)
        columns += values.items() if is_frame else [(getattr(values, "name", None), values)]
    columns += named.items()
    if not columns:
        raise TypeError("table needs at least one sequence of labels.")
    names = [name for name, _ in columns]
    called = _distinct(names)
    arrays, _ = side_by_side(zip(map(str, called), [values for _, values in columns], strict=True))
    read = list(map(_read, arrays, called))
    if len(read) == 2:
        rows, across = map(_axis, read, names)
        return pd.DataFrame(count_cells(read), rows, across)
    return _tabulate(read, names)


def xtabs(formula: str, data: Any) -> pd.Series[Any]:
    """Turn a frame into a contingency table, which `naive_bayes` takes as data.

    Parameters
    ----------
    formula : str
        ``"Freq ~ a + b"`` adds up a column of counts; ``"~ a + b"`` counts rows. Terms are
        columns or ``.``.
    data : DataFrame

    Returns
    -------
    pandas.Series
        Named ``Freq``, with an index level a factor. ``unstack()`` lays two out as R prints them.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> r.xtabs("Freq ~ Sex + Survived", r.as_data_frame(datasets.titanic())).unstack()
    Survived    No  Yes
    Sex
    Male      1364  367
    Female     126  344
    """
    source, counts_rows = as_table(data), re.match(r"\s*~", formula)
    parsed = parse_formula(f"Freq {formula}" if counts_rows else formula)
    counted = [] if counts_rows else [parsed.response.name]
    names = _columns_in(parsed, source, counted)
    weights = None if counts_rows else read_weights(source.column(*counted), source.row_label)
    return _tabulate([_read(source.column(name), name) for name in names], names, weights)


def as_data_frame(x: pd.Series[Any] | pd.DataFrame, responseName: str = "Freq") -> pd.DataFrame:
    """Turn a table into a frame with a row a cell, the first factor varying fastest.

    Parameters
    ----------
    x : Series or DataFrame
        From `table`, `xtabs`, `prop_table` or pandas. A cell that it does not list is 0.
    responseName : str
        The name of the column of counts.

    Examples
    --------
    >>> from bayesnb import r
    >>> r.as_data_frame(r.table(["a", "b", "b"], size=["S", "S", "L"]))
      Var1 size  Freq
    0    a    L     0
    1    b    L     1
    2    a    S     1
    3    b    S     1
    """
    factors, names, values = _cells(x)
    cells = _tabulate(factors, _distinct(names, taken=responseName), values)
    return cells.reset_index(name=responseName)


def prop_table(x: Counts, margin: int | str | Sequence[int | str] | None = None) -> Counts:
    """Turn a table's counts into proportions.

    Parameters
    ----------
    x : Series or DataFrame
    margin : int, str or a list of them, optional
        The dimensions within which proportions sum to 1, by name or counted from 1 as in R:
        1 is rows and 2 is columns. By default the whole table sums to 1.

    Examples
    --------
    >>> from bayesnb import r
    >>> r.prop_table(r.table(["a", "b", "b"], ["x", "x", "y"]), margin=1)
         x    y
    a  1.0  0.0
    b  0.5  0.5
    """
    factors, names, values = _cells(x)
    margins = [] if margin is None else margin if isinstance(margin, list | tuple) else [margin]
    within = [factors[_dimension(one, names)] for one in margins]
    totals = count_cells(within, values)[tuple(f.codes for f in within)] if within else values.sum()
    totals = np.broadcast_to(np.where(totals == 0, np.nan, totals), values.shape)
    shares: Counts = x.astype(float) / totals.reshape(x.shape)
    return shares


def _read(values: Any, name: Hashable) -> Factor:
    factor = read_factor(values, name)
    return factor.pruned() if factor.levels is FLAG_LEVELS else factor


def _axis(factor: Factor, name: Hashable) -> pd.Index:
    labels = factor.levels.index()
    return pd.CategoricalIndex(labels, categories=labels, name=name)


def _tabulate(factors: list[Factor], names: list[Hashable], weights: Any = None) -> pd.Series[Any]:
    counts, axes = count_cells(factors[::-1], weights), list(map(_axis, factors, names))
    index = axes[0]
    if len(axes) > 1:
        codes = np.indices(counts.shape).reshape(len(axes), counts.size)[::-1]
        index = pd.MultiIndex(axes, list(codes), names=names)  # type: ignore[arg-type]
    return pd.Series(counts.ravel(), index, name="Freq")


def _cells(x: Any) -> tuple[list[Factor], list[Hashable], np.ndarray[Any, Any]]:
    """A table's dimensions, their names and its values, each with an entry a cell."""
    if not isinstance(x, pd.Series | pd.DataFrame):
        raise TypeError(f"A table is a Series or DataFrame of counts, not a {type(x).__name__}.")
    factors, names = [], []
    for axis, positions in zip(x.axes, np.indices(x.shape), strict=True):
        for level, name in enumerate(axis.names):
            factor = _read(axis.get_level_values(level), name)
            if (factor.codes < 0).any():
                raise DataError("The table has a missing label. Drop its cells, or name it.")
            factors.append(Factor(factor.codes[positions.ravel()], factor.levels))
            names.append(name)
    return factors, names, read_numbers(x.to_numpy().ravel(), "Freq")


def _distinct(names: list[Hashable], taken: Hashable = None) -> list[Hashable]:
    """R's Var1, Var2, ... where a dimension has no name of its own."""
    return [
        f"Var{at + 1}" if name in (None, taken, *names[:at]) else name
        for at, name in enumerate(names)
    ]


def _dimension(margin: Any, names: list[Hashable]) -> int:
    numbers = range(1, len(names) + 1)
    if margin in numbers:
        return numbers.index(margin)
    if isinstance(margin, str) and names.count(margin) == 1:
        return names.index(margin)
    known = [*numbers, *(name for name in names if name is not None)]
    raise ValueError(f"margin counts from 1, as in R: {show(margin)} is not in {show_all(known)}.")


def _columns_in(formula: Formula, source: Table, counted: list[str]) -> list[Hashable]:
    chosen: list[Hashable] = []
    for adds, term in formula.steps:
        if term is not DOT and term.column is None:
            raise DataError(f"xtabs takes columns joined by +. Make {term.name} a column first.")
        names = [n for n in source.names if n not in counted] if term is DOT else [term.column]
        names = [source.names[at] for at in source.positions(names)]
        chosen = [*chosen, *names] if adds else [name for name in chosen if name not in names]
    if not chosen:
        raise DataError("xtabs needs at least one column to the right of ~.")
    return list(dict.fromkeys(chosen))

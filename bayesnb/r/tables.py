"""R's contingency tables, as pandas objects."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.containers import as_table
from bayesnb.data.crosstab import count_cells
from bayesnb.data.rows import read_weights
from bayesnb.data.table import Table
from bayesnb.formula.parser import DOT, Formula, parse_formula
from bayesnb.r.cells import (
    distinct,
    find_margins,
    laid_out,
    read_cells,
    read_dimensions,
    read_labels,
    tabulate,
)

Counts = TypeVar("Counts", "pd.Series[Any]", pd.DataFrame)


def table(
    *factors: Any,
    dnn: str | Sequence[str] | None = None,
    useNA: Literal["no", "ifany", "always"] = "no",
    **named: Any,
) -> Any:
    """Count each combination of labels.

    Parameters
    ----------
    *factors, **named : sequences of labels, or DataFrames of them
        A keyword names its dimension. Series must have the same index, unless one has the
        default 0, 1, 2, ... and the other is not a reordering of it.
    dnn : sequence of str, optional
        A name for each dimension. Those that would share a name are numbered, as in
        ``Species (1)``.
    useNA : {"no", "ifany", "always"}
        Leave out rows with a missing label, or count it as a last level called ``<NA>``: where
        there is one, or in every dimension.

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
    if useNA not in ("no", "ifany", "always"):
        raise ValueError(f"useNA is 'no', 'ifany' or 'always', not {show(useNA)}.")
    read, names = read_dimensions(factors, named, dnn)
    for at, factor in enumerate(read):
        missing = factor.codes < 0
        if useNA == "always" or (useNA == "ifany" and missing.any()):
            codes = np.where(missing, np.intp(len(factor.levels)), factor.codes)
            read[at] = Factor(codes, Levels((*factor.levels.labels, "<NA>"), "declared"))
    return laid_out(count_cells(read), [factor.levels for factor in read], names, len(read) == 2)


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
    return tabulate([read_labels(source.column(name), name) for name in names], names, weights)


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
    factors, names, values = read_cells(x)
    cells = tabulate(factors, distinct(names, taken=responseName), values)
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
    factors, names, values = read_cells(x)
    within = [] if margin is None else [factors[at] for at in find_margins(margin, names)]
    totals = count_cells(within, values)[tuple(f.codes for f in within)] if within else values.sum()
    totals = np.broadcast_to(np.where(totals == 0, np.nan, totals), values.shape)
    divisors: Any = totals.reshape(x.shape)
    shares: Counts = x.astype(float) / divisors
    return shares


def addmargins(
    A: Counts,
    margin: int | str | Sequence[int | str] | None = None,
    FUN: Callable[[Any], float] = sum,
) -> Counts:
    """Add totals to a table, as a last level called ``Sum``.

    Parameters
    ----------
    A : Series or DataFrame
    margin : int, str or a list of them, optional
        The dimensions that gain the level, as for `prop_table`: 1 adds a row. By default, all.
    FUN : function
        What to take in place of the sum, such as ``np.mean``. The level has its name.

    Examples
    --------
    >>> from bayesnb import r
    >>> r.addmargins(r.table(["a", "b", "b"], ["x", "x", "y"]))
         x  y  Sum
    a    1  0    1
    b    1  1    2
    Sum  2  1    3
    """
    factors, names, values = read_cells(A)
    label = "Sum" if FUN is sum else getattr(FUN, "__name__", "Margin")
    cells = count_cells(factors, values)
    levels: list[Levels] = [factor.levels for factor in factors]
    margins: Sequence[int] = range(len(names)) if margin is None else find_margins(margin, names)
    at: int
    for at in margins:
        if label in levels[at].labels:
            raise DataError(f"The table has a level called {show(label)} already.")
        totals = np.apply_along_axis(FUN, at, cells)
        cells = np.concatenate([cells, np.expand_dims(totals, at)], at)
        levels[at] = Levels((*levels[at].labels, label), "declared")
    as_frame = isinstance(A, pd.DataFrame) and len(names) == 2
    return laid_out(cells, levels, names, as_frame)  # type: ignore[no-any-return]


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

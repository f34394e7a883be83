"""Rows with their classes, for what is done after a fit: updates, checks, plots and folds."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from bayesnb.data.containers import as_table
from bayesnb.data.opening import open_source
from bayesnb.data.sources import Memory, Rows, Source
from bayesnb.fitting.selection import in_subset, read_response
from bayesnb.model.spec import Spec


def reopen(
    spec: Spec, data: Any, labels: Any, weights: Any, subset: Any, how: str, progress: bool = False
) -> Source:
    """More data for a fitted model, which must come in the fit's form; `how` is that call."""
    if (labels is None) != (spec.formula.response is not None):
        raise TypeError(f"The model was fitted as {spec.call}, so call {how}.")
    if labels is not None:
        data = as_table(data, spec.formula.variables)
    return open_source(data, labels, weights, subset, progress)


def in_memory(source: Source, purpose: str) -> Rows:
    if not isinstance(source, Memory):
        raise TypeError(
            f"{purpose} needs the data in memory, not in chunks or partitions. Pass a sample."
        )
    return source.rows


def labelled(spec: Spec, rows: Rows) -> Rows:
    """The subset's rows, with their weights and, as a factor, their classes; any may be missing."""
    rows = in_subset(rows, spec)
    return replace(rows, labels=read_response(rows, spec))


def for_labelled(spec: Spec) -> Spec:
    """`spec` for rows that carry their own classes and weights, and are all in the subset."""
    options = replace(spec.options, weights=None, subset=None)
    return replace(spec, formula=replace(spec.formula, response=None), options=options)


def for_folds(spec: Spec, rows: Rows) -> Rows:
    """With factors coded once. On its own, a fold without the "x" of 1, 2, "x" would be numbers."""
    formula, table = spec.formula, rows.table
    in_expressions = {column for x in formula.computed for column in formula.columns_behind(x)}
    plain = [x for x in formula.variables if x not in formula.computed and x not in in_expressions]
    kinds = zip(plain, table.kinds(plain), strict=True)
    names = [x for x, kind in kinds if kind == "factor"]
    coded = dict(zip(names, table.factors(names), strict=True))
    return replace(rows, table=table.with_columns(coded)) if coded else rows

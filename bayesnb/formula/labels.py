"""Text and factors inside a term: comparing them, choosing between them and converting them."""

from __future__ import annotations

import datetime
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import show, show_all
from bayesnb.core.levels import Levels, Origin, sort_key, text_of
from bayesnb.data.columns import FLAG_LEVELS, Factor, missing_cells, read_factor
from bayesnb.formula.functions import Function, Value, flags, numbers

MAKE_FACTORS = ("factor", "as.factor", "C", "ordered", "as.ordered")
_ORDERINGS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def as_factor(x: Value) -> Factor:
    """Dates become text, as in R, so that it does not matter what held them."""
    if x is None or isinstance(x, list) or getattr(x, "ndim", 1) > 1:
        raise TypeError("a column or one value is needed here")
    if isinstance(x, np.ndarray) and x.dtype.kind in "mM":
        x = pd.array(x)
    factor = read_factor([x] if np.isscalar(x) else x, "in it")
    labels = factor.levels.labels
    if factor.levels.origin != "declared" and any(isinstance(x, datetime.date) for x in labels):
        return relabelled(factor, list(map(as_text, labels)))
    return factor


def relabelled(factor: Factor, labels: Sequence[Hashable], origin: Origin = "coded") -> Factor:
    """With a new label for each level; levels that get the same one become one."""
    distinct = dict.fromkeys(labels)
    ordered = distinct if origin == "declared" else sorted(distinct, key=sort_key)
    levels = Levels(tuple(ordered), origin)
    return factor.recoded(levels.exact_positions(labels), levels)


def whole(label: Hashable) -> Hashable:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def switch(value: Value, name: str) -> bool:
    if not (isinstance(value, float | bool) and value == value):
        raise TypeError(f"{name} must be TRUE or FALSE")
    return bool(value)


def listed(value: Value) -> list[Any]:
    if not (value is None or isinstance(value, list | float | bool | str)):
        raise TypeError("a list of values, such as c(1, 2), can hold only constants")
    return [] if value is None else value if isinstance(value, list) else [value]


def as_text(label: Hashable) -> str:
    """As R's as.character() spells it."""
    if isinstance(label, bool):
        return str(label).upper()
    if isinstance(label, datetime.datetime):
        return label.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    if not (isinstance(label, float) or (isinstance(label, int) and abs(label) < 10**15)):
        return text_of(label)
    rounded = float(f"{label + 0.0:.15g}")
    fixed = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-", exp_digits=2)
    return (fixed if len(fixed) <= len(scientific) else scientific).replace("inf", "Inf")


def as_character(x: Value) -> Factor:
    factor = as_factor(x).pruned()
    return relabelled(factor, list(map(as_text, factor.levels.labels)))


def nchar(x: Value) -> Floats:
    if not isinstance(x, Factor | list) and np.ndim(x) == 1 and pd.api.types.is_string_dtype(x):
        # Messages are all different, so sorting them into levels would only cost time.
        lengths = pd.Series(x, copy=False).str.len()
        return np.asarray(lengths.to_numpy(np.float64, na_value=np.nan), np.float64)
    factor = as_factor(x)
    return np.array([*(len(as_text(x)) for x in factor.levels.labels), np.nan])[factor.codes]


def is_na(x: Value) -> Factor:
    if x is None or isinstance(x, list) or getattr(x, "ndim", 1) > 1:
        raise TypeError("is.na() takes a column")
    return flags(missing_cells(x))


def is_in(x: Value, table: Value) -> Factor:
    """Never missing, as in R: a missing value is in the list only if NA is."""
    choices = listed(table)
    known = [choice for choice in choices if choice == choice]
    if _holds_floats(x) and not any(isinstance(choice, str) for choice in known):
        found = np.isin(x, np.array(known, dtype=np.float64))
    else:
        factor = as_factor(x)
        wanted = Levels(tuple(known), "declared")
        found = np.append(wanted.positions(factor.levels.labels) >= 0, False)[factor.codes]
    return flags(found | missing_cells(x) if len(known) < len(choices) else found)


def _holds_floats(x: Value) -> bool:
    return isinstance(x, np.ndarray) and x.ndim == 1 and x.dtype == np.float64


def _is_labels(value: Value) -> bool:
    if isinstance(value, Factor):
        return value.levels is not FLAG_LEVELS
    return isinstance(value, str)


def _has_text(value: Value) -> bool:
    return any(value.levels.has_text) if isinstance(value, Factor) else isinstance(value, str)


def equal(a: Value, b: Value) -> Factor:
    if not (_is_labels(a) or _is_labels(b)):
        return flags(numbers(a) == numbers(b), numbers(a), numbers(b))
    left, right = as_factor(a), as_factor(b)
    same = (
        left.codes == right.recoded(left.levels.positions(right.levels.labels), left.levels).codes
    )
    return Factor(
        np.where(missing_cells(left) | missing_cells(right), -1, same).astype(np.int8), FLAG_LEVELS
    )


def _ordering(compare: np.ufunc) -> Function:
    def apply(a: Value, b: Value) -> Factor:
        left, right = _ranks(a, b)
        return flags(compare(left, right), left, right)

    return apply


def _ranks(*sides: Value) -> list[Floats]:
    """Numbers that are in the order of the values: an ordered factor's own, or the alphabet's."""
    has_text = list(map(_has_text, sides))
    declared = [x.levels for x in sides if isinstance(x, Factor) and x.levels.origin == "declared"]
    if orders := [levels for levels in declared if levels.ordered]:
        if orders[0].labels != orders[-1].labels:
            raise ValueError("the two ordered factors have different levels")
        # Levels that are numbers can be held against any number, as in grade > 2.5.
        cutoffs = (x for x in sides if isinstance(x, float) and orders[0].find(x) < 0)
        if any(has_text) or not any(True for _ in cutoffs):
            return [_positions(side, orders[0]) for side in sides]
    elif any(has_text) and all(
        t or missing_cells(x).all() for t, x in zip(has_text, sides, strict=True)
    ):
        if any(any(levels.has_text) for levels in declared):
            raise ValueError(
                "a factor has no order. Give it one: factor(x, levels = c(...), ordered = TRUE)"
            )
        labels = {label for side in sides for label in as_factor(side).levels.labels}
        alphabet = Levels(tuple(sorted(labels, key=sort_key)), "text")
        return [_positions(side, alphabet) for side in sides]
    return list(map(numbers, sides))


def _positions(value: Value, levels: Levels) -> Floats:
    factor = as_factor(value).pruned()
    found = levels.positions(factor.levels.labels)
    if (found < 0).any():
        stranger = show(factor.levels.labels[found.argmin()])
        raise ValueError(f"{stranger} is not one of the levels {show_all(levels.labels)}")
    return np.array([*found, np.nan], np.float64)[factor.codes]


ORDERINGS = {operator: _ordering(compare) for operator, compare in _ORDERINGS.items()}


def ifelse(test: Value, yes: Value, no: Value) -> Value:
    """A factor gives its labels, where R would give its codes."""
    truth = numbers(test)
    if _has_text(yes) or _has_text(no):
        return _chosen_labels(truth, as_factor(yes), as_factor(no), (yes, no))
    chosen = np.where(np.isnan(truth), np.nan, np.where(truth != 0, numbers(yes), numbers(no)))
    return flags(chosen != 0, chosen) if _is_logical(yes) and _is_logical(no) else chosen


def _is_logical(value: Value) -> bool:
    if isinstance(value, Factor):
        return value.levels is FLAG_LEVELS
    return isinstance(value, bool) or (isinstance(value, float) and value != value)


def _chosen_labels(truth: Floats, yes: Factor, no: Factor, given: tuple[Value, Value]) -> Factor:
    later = np.where(no.codes < 0, -1, no.codes.astype(np.intp) + len(yes.levels))
    codes = np.where(np.isnan(truth), -1, np.where(truth != 0, yes.codes, later))
    labels = [*map(as_text, yes.levels.labels), *map(as_text, no.levels.labels)]
    # Text from a file may be numbers that were misread, which the guards look for.
    is_read = any(isinstance(x, Factor) and x.levels.origin == "text" for x in given)
    both = Factor(codes, Levels(tuple(labels), "coded"))
    return relabelled(both, labels, "text" if is_read else "coded").pruned()

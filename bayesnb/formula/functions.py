"""The functions and operators that a term may use without running anyone's code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.levels import Levels
from bayesnb.data.columns import FLAG_LEVELS, Factor, read_factor, read_numbers

# A value is a column (an array or a Factor), a constant, or a list of constants.
Value = Any


def numbers(value: Value) -> Floats:
    if isinstance(value, str | list):
        raise TypeError(f"{value!r} is not a number")
    if isinstance(value, float | bool):
        return np.array([value], dtype=np.float64)
    return read_numbers(value, "in it").astype(np.float64, copy=False)


def flags(truth: Any, *operands: Floats) -> Factor:
    """A comparison's outcome, missing wherever an operand is."""
    missing = reduce(np.logical_or, map(np.isnan, operands))
    return Factor(np.where(missing, -1, truth).astype(np.int8), FLAG_LEVELS)


def _elementwise(function: Callable[..., Any], least: int, most: int) -> Callable[..., Value]:
    def apply(*values: Value) -> Value:
        if not least <= len(values) <= most:
            raise TypeError(f"{len(values)} is the wrong number of arguments")
        operands = list(map(numbers, values))
        result = function(*operands)
        if result.dtype.kind == "b":
            return flags(result, *operands)
        return np.where(reduce(np.logical_or, map(np.isnan, operands)), np.nan, result)

    return apply


def _is_in(x: Value, choices: Value) -> Factor:
    factor = read_factor(x, "in it")
    found = factor.levels.positions(choices if isinstance(choices, list) else [choices])
    chosen = np.isin(np.arange(len(factor.levels)), found)
    return factor.recoded(chosen.astype(np.int8), FLAG_LEVELS)


def _is_labels(value: Value) -> bool:
    if isinstance(value, Factor):
        return value.levels is not FLAG_LEVELS
    return isinstance(value, str) or getattr(getattr(value, "dtype", None), "kind", "f") in "OU"


def _equal(a: Value, b: Value) -> Factor:
    if not (_is_labels(a) or _is_labels(b)):
        return flags(numbers(a) == numbers(b), numbers(a), numbers(b))
    left, right = (read_factor([x] if np.isscalar(x) else x, "in it") for x in (a, b))
    as_left = right.recoded(left.levels.positions(right.levels.labels), left.levels)
    missing = (left.codes < 0) | (right.codes < 0)
    return Factor(np.where(missing, -1, left.codes == as_left.codes).astype(np.int8), FLAG_LEVELS)


def _not(x: Value) -> Factor:
    return flags(numbers(x) == 0, numbers(x))


def _connective(decisive: bool) -> Callable[..., Factor]:
    """R's & and |: one decisive operand settles the outcome even if another is missing."""

    def apply(*values: Value) -> Factor:
        operands = np.array(np.broadcast_arrays(*map(numbers, values)))
        settled = (((operands != 0) == decisive) & ~np.isnan(operands)).any(axis=0)
        return flags(settled == decisive, np.where(settled, 0, operands.sum(axis=0)))

    return apply


def _factor(x: Value) -> Factor:
    factor = read_factor(x, "in it").pruned()
    if factor.levels.origin == "declared":
        return Factor(factor.codes, replace(factor.levels))
    labels = tuple(
        int(label) if isinstance(label, float) and label.is_integer() else label
        for label in factor.levels.labels
    )
    return Factor(factor.codes, Levels(labels, "coded"))


def _log(x: Value, base: Value = np.e) -> Value:
    return np.log(numbers(x)) / np.log(numbers(base))


def _round(x: Value, digits: Value = 0.0) -> Value:
    """The nearer of the two candidates as floats, as in R: round(0.15, 1) is 0.1."""
    values, scale = numbers(x), 10.0 ** int(np.clip(numbers(digits).item(), -300, 300))
    steps = np.floor(values * scale)
    down, up = steps / scale, np.ceil(values * scale) / scale
    below, above = values - down, up - values
    rounded = np.where((below < above) | ((below == above) & (steps % 2 == 0)), down, up)
    return np.where(np.abs(steps) < 2**53, rounded, values)


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    truth = numbers(test)
    return np.where(np.isnan(truth), np.nan, np.where(truth != 0, numbers(yes), numbers(no)))


def _list(*items: Value) -> list[Value]:
    if not all(isinstance(item, float | bool | str) for item in items):
        raise TypeError("c() takes constants only")
    return list(items)


_UFUNCS = {
    name: _elementwise(ufunc, ufunc.nin, ufunc.nin)
    for name, ufunc in vars(np).items()
    if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and ufunc.signature is None
}
_NUMPY: dict[str, Callable[..., Value]] = {
    **_UFUNCS, "round": _round, "where": _ifelse, "clip": _elementwise(np.clip, 3, 3),
}  # fmt: skip
_SAME_AS_NUMPY = {
    "*": "multiply", "/": "divide", "^": "power", "%%": "mod", "%/%": "floor_divide",
    "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal",
    "ceiling": "ceil", "pmin": "minimum", "pmax": "maximum", "ifelse": "where",
    **{name: name for name in "log2 log10 log1p exp sqrt abs round floor sign sin cos tan".split()},  # noqa: SIM905
}  # fmt: skip
BUILT_IN: dict[str, Callable[..., Value]] = {
    **{f"{module}.{name}": f for name, f in _NUMPY.items() for module in ("np", "numpy")},
    **{ours: _NUMPY[theirs] for ours, theirs in _SAME_AS_NUMPY.items()},
    **dict.fromkeys(["factor", "as.factor", "C"], _factor),
    "+": _elementwise(lambda *x: x[0] + x[1] if x[1:] else x[0], 1, 2),
    "-": _elementwise(lambda *x: x[0] - x[1] if x[1:] else -x[0], 1, 2),
    "==": _equal,
    "!=": lambda a, b: _not(_equal(a, b)),
    "%in%": _is_in,
    "!": _not,
    "&": _connective(False),
    "|": _connective(True),
    "I": lambda x: x,
    "c": _list,
    "log": _log,
}
REDUCTIONS = frozenset(
    "mean median sum min max sd std var quantile percentile average ptp cumsum cumprod diff rank "  # noqa: SIM905
    "sort argsort len length range IQR mad prod standardize center poly".split()
)

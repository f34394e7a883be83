"""Arithmetic and logic inside a term, with R's rules for missing values."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.data.columns import FLAG_LEVELS, Factor, read_numbers

# A value is a column (an array or a Factor), a constant, or a list of constants.
Value = Any
Function = Callable[..., Value]


def numbers(value: Value) -> Floats:
    if value is None or isinstance(value, str | list):
        raise TypeError(f"{'NULL' if value is None else repr(value)} is not a number")
    if isinstance(value, float | bool):
        return np.array([value], dtype=np.float64)
    if getattr(value, "ndim", 1) > 1:
        raise TypeError("poly() gives several columns, so it cannot stand inside a term")
    return read_numbers(value, "in it").astype(np.float64, copy=False)


def flags(truth: Any, *operands: Floats) -> Factor:
    """A comparison's outcome, missing wherever an operand is."""
    missing = reduce(operator.or_, map(np.isnan, operands), np.zeros((), bool))
    return Factor(np.where(missing, -1, truth).astype(np.int8), FLAG_LEVELS)


def negated(x: Value) -> Factor:
    return flags(numbers(x) == 0, numbers(x))


def _elementwise(function: Callable[..., Any], least: int, most: int) -> Function:
    tests_missing = function in (np.isnan, np.isfinite, np.isinf)

    def apply(*values: Value) -> Value:
        if not least <= len(values) <= most:
            raise TypeError(f"{len(values)} is the wrong number of arguments")
        operands = list(map(numbers, values))
        result = function(*operands)
        if result.dtype.kind != "b":
            return result
        return flags(result) if tests_missing else flags(result, *operands)

    return apply


def _connective(decisive: bool) -> Callable[..., Factor]:
    """R's & and |: one decisive operand settles the outcome even if another is missing."""

    def apply(*values: Value) -> Factor:
        operands = np.array(np.broadcast_arrays(*map(numbers, values)))
        settled = (((operands != 0) == decisive) & ~np.isnan(operands)).any(axis=0)
        return flags(settled == decisive, np.where(settled, 0, operands.sum(axis=0)))

    return apply


def _log(x: Value, base: Value = None) -> Floats:
    """Bases 10 and 2 are exact at their powers, as in R: floor(log(1000, 10)) is 3."""
    if base is None:
        return np.log(numbers(x))
    values, bases = numbers(x), numbers(base)
    result: Floats = np.log(values) / np.log(bases)
    for exact, function in ((10, np.log10), (2, np.log2)):
        if (bases == exact).any():
            result = np.where(bases == exact, function(values), result)
    return result


def _round(x: Value, digits: Value = 0.0) -> Value:
    """The nearer of the two candidates as floats, as in R: round(0.15, 1) is 0.1."""
    values, scale = numbers(x), 10.0 ** int(np.clip(numbers(digits).item(), -300, 300))
    steps = np.floor(values * scale)
    down, up = steps / scale, np.ceil(values * scale) / scale
    below, above = values - down, up - values
    rounded = np.where((below < above) | ((below == above) & (steps % 2 == 0)), down, up)
    return np.where(np.abs(steps) < 2**53, rounded, values)


def _extreme(strict: np.ufunc, skipping: np.ufunc) -> Function:
    def apply(first: Value, *others: Value, na_rm: Value = False) -> Floats:
        choose = skipping if numbers(na_rm).item() else strict
        return reduce(choose, map(numbers, others), numbers(first))

    return apply


def _nan_to_num(x: Value, nan: Value = 0.0) -> Floats:
    return np.where(np.isnan(numbers(x)), numbers(nan), numbers(x))


_UFUNCS = {
    name: ufunc
    for name, ufunc in vars(np).items()
    if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and ufunc.signature is None
}
_NUMPY: dict[str, Function] = {
    **{name: _elementwise(ufunc, ufunc.nin, ufunc.nin) for name, ufunc in _UFUNCS.items()},
    "round": _round, "clip": _elementwise(np.clip, 3, 3), "nan_to_num": _nan_to_num,
}  # fmt: skip
NUMPY = {f"{module}.{name}": f for name, f in _NUMPY.items() for module in ("np", "numpy")}
_SAME_AS_NUMPY = {
    "*": "multiply", "/": "divide", "^": "power", "%%": "mod", "%/%": "floor_divide",
    "ceiling": "ceil",
    **{x: x for x in "log2 log10 log1p exp sqrt abs round floor trunc sign sin cos tan".split()},  # noqa: SIM905
}  # fmt: skip
ARITHMETIC: dict[str, Function] = {
    **{ours: _NUMPY[theirs] for ours, theirs in _SAME_AS_NUMPY.items()},
    "+": _elementwise(lambda *x: x[0] + x[1] if x[1:] else x[0], 1, 2),
    "-": _elementwise(lambda *x: x[0] - x[1] if x[1:] else -x[0], 1, 2),
    "log": _log,
    "pmin": _extreme(np.minimum, np.fmin),
    "pmax": _extreme(np.maximum, np.fmax),
}
LOGIC: dict[str, Function] = {"!": negated, "&": _connective(False), "|": _connective(True)}
GIVE_NUMBERS = frozenset([*ARITHMETIC, "scale", "poly", "nchar", "as.numeric", "as.integer"])

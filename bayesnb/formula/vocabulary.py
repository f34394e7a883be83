"""The functions and operators that a term may use without running anyone's code."""

from __future__ import annotations

import math
from typing import Any

from bayesnb.core import limits
from bayesnb.formula import labels
from bayesnb.formula.functions import ARITHMETIC, LOGIC, NUMPY, Function, Value, negated, numbers
from bayesnb.formula.words import words


def _list(*items: Value) -> list[Any]:
    constants = [constant for item in items for constant in labels.listed(item)]
    limits.enforce(len(constants), limits.JOINT_LEVELS, "values in a list", "List fewer.")
    return constants


def _sequence(start: Value = 1.0, to: Value = 1.0, by: Value = None, **named: Value) -> list[float]:
    start, count = named.pop("from", start), named.pop("length_out", None)
    if named or not all(isinstance(x, float) and math.isfinite(x) for x in (start, to, by or 1.0)):
        raise TypeError("a sequence takes the numbers from, to, and by or length.out")
    if by is None:
        by = math.copysign(1, to - start) if count is None else (to - start) / max(count - 1, 1)
    if count is None:
        count = math.floor((to - start) / by + 1e-10) + 1 if by else 1
    if not count >= 1:
        raise ValueError("the sequence steps away from its end")
    limits.enforce(int(count), limits.BINS + 1, "values in a sequence", "Take longer steps.")
    values = [start + step * by for step in range(int(count))]
    # Rounding must not carry the last step past the end.
    return [*values[:-1], to] if math.isclose(values[-1], to, rel_tol=1e-12) else values


def _column(matrix: Value, position: Value) -> Value:
    """One of the columns of poly()."""
    at = numbers(position).item()
    if getattr(matrix, "ndim", 1) != 2 or at not in range(1, len(matrix) + 1):
        raise ValueError("there is no such column")
    return matrix[int(at) - 1]


CHOICES = ("ifelse", "np.where", "numpy.where")
# These take a column as it is stored: dates, infinities and very large whole numbers too.
TAKE_ANYTHING: dict[str, Function] = {
    **dict.fromkeys(["is.na", "pd.isna", "pd.isnull"], labels.is_na),
    **dict.fromkeys(["pd.notna", "pd.notnull"], lambda x: negated(labels.is_na(x))),
    "%in%": labels.is_in,
    "as.character": labels.as_character,
    "nchar": labels.nchar,
    "words": words,
}
TAKE_NUMBERS: dict[str, Function] = {**NUMPY, **ARITHMETIC, **LOGIC}
BUILT_IN: dict[str, Function] = {
    **TAKE_NUMBERS,
    **TAKE_ANYTHING,
    **labels.ORDERINGS,
    **dict.fromkeys(CHOICES, labels.ifelse),
    "==": labels.equal,
    "!=": lambda a, b: negated(labels.equal(a, b)),
    "I": lambda x: x,
    "c": _list,
    ":": _sequence,
    "seq": _sequence,
    ".column": _column,
}
REDUCTIONS = frozenset(
    "mean median sum min max sd std var quantile percentile average ptp cumsum cumprod diff rank "  # noqa: SIM905
    "sort argsort len length range IQR mad prod standardize center".split()
)

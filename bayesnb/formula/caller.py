"""Functions that a formula takes from the code that called us."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, frames_to_user
from bayesnb.data.columns import Factor, as_array, column_kind, read_factor, read_numbers
from bayesnb.formula.expression import Call, Node, function_of, walk
from bayesnb.formula.functions import Value
from bayesnb.formula.transforms import TRANSFORMS
from bayesnb.formula.vocabulary import BUILT_IN, REDUCTIONS

Functions = dict[str, Callable[..., Any]]
# Built in, but likely names for the caller's own functions, which then come first, as in R.
_COMMON_NAMES = ("words", "poly", "nchar", "trunc", "seq", "ordered")
_NOT_ROW_BY_ROW = (
    "a row's value would depend on the other rows. Use scale(x), which remembers the training "
    "mean and sd, or compute the column first"
)


def foreign_names(nodes: Iterable[Node]) -> list[str]:
    """The functions called in `nodes` that are not built in."""
    called = (part.function for node in nodes for part in walk(node) if isinstance(part, Call))
    return [x for x in dict.fromkeys(called) if x not in BUILT_IN and x not in TRANSFORMS]


def capture(nodes: Sequence[Node]) -> Functions:
    """The caller's own functions that `nodes` use, and nothing else of the caller's."""
    called = {function_of(part) for node in nodes for part in walk(node)}
    names = foreign_names(nodes) + [x for x in _COMMON_NAMES if x in called and is_masked(x)]
    namespace = _namespace() if names else {}
    return {name: _find(name, namespace) for name in names}


def is_masked(name: str) -> bool:
    """Whether the caller has a function of this name, other than from ``from numpy import *``."""
    found = _namespace().get(name)
    package = (getattr(found, "__module__", None) or type(found).__module__).partition(".")[0]
    return callable(found) and package not in ("numpy", "math", "bayesnb")


def _namespace() -> Any:
    from patsy import EvalEnvironment

    return EvalEnvironment.capture(frames_to_user()).namespace


def _find(name: str, namespace: Any) -> Callable[..., Any]:
    root, *attributes = name.split(".")
    scope = {"np": np, "numpy": np}
    found = reduce(
        lambda x, a: getattr(x, a, None), attributes, namespace.get(root, scope.get(root))
    )
    if name.rpartition(".")[2].removeprefix("nan") in REDUCTIONS and (root in scope or not found):
        raise DataError(f"{name}() cannot be used in a term: {_NOT_ROW_BY_ROW}.")
    if name == "joint":
        raise DataError("joint() is a term of its own; it cannot stand inside another.")
    if not callable(found):
        raise DataError(f"The formula calls {name}(), which is neither built in nor defined.")
    return found  # type: ignore[no-any-return]


def apply(
    function: Callable[..., Any], arguments: list[Value], keywords: dict[str, Value], check: bool
) -> Value:
    """Call the user's function on Series. If `check`, see that slices get the same values."""

    def on(rows: slice) -> pd.Series[Any]:
        given = {key: _as_pandas(value, rows) for key, value in keywords.items()}
        result = function(*(_as_pandas(value, rows) for value in arguments), **given)
        if np.ndim(result) != 1:
            raise ValueError(f"it must give one value a row, or {_NOT_ROW_BY_ROW}")
        return pd.Series(as_array(result, "its result"))

    whole = on(slice(None))
    middle = len(whole) // 2
    for rows in (slice(middle, middle + 7), slice(0, 1), slice(-1, None)) if check else ():
        if not _alike(on(rows), whole.iloc[rows]):
            raise ValueError(_NOT_ROW_BY_ROW)
    values = as_array(whole, "its result")
    if column_kind(values, "its result") == "number":
        return read_numbers(values, "its result").astype(np.float64)
    return read_factor(values, "its result")


def _as_pandas(value: Value, rows: slice) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if value is None or isinstance(value, float | bool | str | list):
        return value
    if isinstance(value, Factor):
        value = np.array([*value.levels.labels, None], dtype=object)[value.codes]
    series = pd.Series(value[rows], copy=True).infer_objects()
    return series.astype(np.float64) if series.dtype.kind in "fiu" else series


def _alike(a: pd.Series[Any], b: pd.Series[Any]) -> bool:
    if len(a) != len(b):
        return False
    if a.dtype.kind == b.dtype.kind == "f":
        return bool(np.allclose(a, b, rtol=1e-9, atol=0, equal_nan=True))
    return a.astype(str).tolist() == b.astype(str).tolist()

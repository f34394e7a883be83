"""Arguments that R's packages spell alike."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from bayesnb.core.errors import show
from bayesnb.core.types import NaAction

RNaAction = Literal["na.pass", "na.omit", "na.fail"] | NaAction


def read_switch(name: str, value: object, advice: str = "") -> bool:
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise TypeError(f"{name} is True or False, not {show(value)}.{advice}")
    return bool(value)


def read_na_action(name: object) -> object:
    return name.removeprefix("na.").removeprefix("na_") if isinstance(name, str) else name


def first_two(
    function: str, labels_name: str, formula: Any, data: Any, x: Any, labels: Any
) -> tuple[Any, Any]:
    firsts, seconds = (
        [v for v in pair if v is not None] for pair in ((formula, x), (data, labels))
    )
    if len(firsts) != 1 or len(seconds) != 1 or isinstance(seconds[0], str):
        raise TypeError(
            f"Call {function}(formula, data), as in 'y ~ .', or {function}(x, {labels_name})."
        )
    return firsts[0], seconds[0]

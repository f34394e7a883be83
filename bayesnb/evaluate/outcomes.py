"""Predictions paired with what actually happened."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, show, show_all, warn
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor, read_factor
from bayesnb.data.crosstab import side_by_side
from bayesnb.data.rows import read_weights

Read = TypeVar("Read")


def read_outcomes(
    name: str, predictions: Any, read: Callable[[Any, str], Read], actual: Any, weights: Any
) -> tuple[Read, Factor, Floats | None]:
    """The predictions as `read` takes them, the actual classes, and any weights."""
    given = [(name, predictions), ("actual", actual)]
    arrays, index = side_by_side(given if weights is None else [*given, ("weights", weights)])
    frequencies = None if weights is None else read_weights(arrays[2], index.__getitem__)
    return read(arrays[0], name), read_classes(arrays[1], "actual"), frequencies


def read_classes(values: Any, name: str) -> Factor:
    if values.dtype.kind == "f":
        numbers = np.asarray(values, dtype=np.float64)
        if (fractions := numbers[np.trunc(numbers) < numbers]).size:
            raise DataError(
                f"{name} must hold classes, but has numbers such as {fractions[0]:g}. Turn "
                "posteriors into classes with classify(), or make labels categorical."
            )
    return read_factor(values, name)


def warn_of_incomplete(incomplete: Mask) -> None:
    if count := np.count_nonzero(incomplete):
        warn(
            f"Left out {count:,} of {len(incomplete):,} rows, whose prediction or actual class "
            "is missing."
        )


def find_positive(positive: Hashable, classes: Levels) -> int:
    position = classes.find(positive)
    if position < 0:
        raise DataError(
            f"positive is {show(positive)}, but must be one of {show_all(classes.labels)}."
        )
    return position

"""Predictions paired with what actually happened."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, show, show_all, warn
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor, read_factor
from bayesnb.data.crosstab import side_by_side
from bayesnb.data.rows import read_weights

Read = TypeVar("Read")


def read_outcomes(
    name: str, predictions: Any, read: Callable[[Any, str], Read], actual: Any, weights: Any
) -> tuple[Read, Factor, Floats | None, pd.Index]:
    """The predictions as `read` takes them, the actual classes, any weights, and the index."""
    _refuse_whole_prediction(predictions, name, "class" if read is read_classes else "posterior")
    given = [(name, predictions), ("actual", actual)]
    arrays, index = side_by_side(given if weights is None else [*given, ("weights", weights)])
    frequencies = None if weights is None else read_weights(arrays[2], index.__getitem__)
    return read(arrays[0], name), read_classes(arrays[1], "actual"), frequencies, index


def _refuse_whole_prediction(given: object, name: str, part: str) -> None:
    if isinstance(given, Mapping) and part in given:
        raise TypeError(f"{name} is all that r.predict returned. Take [{part!r}] from it.")


def read_posteriors(frame: object, name: str, missing: bool = False) -> tuple[Floats, Levels]:
    """Rows by classes, and the classes. Values may be NaN if `missing`."""
    _refuse_whole_prediction(frame, name, "posterior")
    if not isinstance(frame, pd.DataFrame) or frame.shape[1] < 2:
        raise TypeError(f"{name} must be a frame with a column a class: use predict(type='raw').")
    is_numeric = all(dtype.kind in "fiub" for dtype in frame.dtypes)
    matrix = frame.to_numpy(np.float64, na_value=np.nan) if is_numeric else np.array([np.inf])
    check_probabilities(matrix, name, missing)
    return matrix, classes_of(frame)


def check_probabilities(values: Floats, name: str, missing: bool) -> None:
    if ((values < 0) | (values > 1)).any() or (not missing and np.isnan(values).any()):
        what = "probabilities" if missing else "probabilities, none missing"
        raise DataError(f"{name} must hold {what}: use predict(type='raw').")


def classes_of(posteriors: pd.DataFrame) -> Levels:
    return Levels(tuple(posteriors.columns.tolist()), "declared")


def predicted_by_actual(table: pd.DataFrame) -> pd.DataFrame:
    """Rows are predictions, unless the names of the axes say that it is the other way round."""
    rows, columns = (str(axis.name).lower() for axis in table.axes)
    return table.T if rows == "actual" or columns == "predicted" else table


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

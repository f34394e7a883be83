"""What each decision costs in each class, laid out like a confusion table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show_all
from bayesnb.core.levels import Levels
from bayesnb.evaluate.outcomes import predicted_by_actual

Costs: TypeAlias = "pd.DataFrame | ArrayLike"

_LAYOUT = "a row for each predicted class and a column for each actual one"


def read_costs(costs: Costs, classes: Levels) -> Floats:
    """A square matrix in the order of `classes`: a frame is bound by label, an array by place."""
    if isinstance(costs, Mapping):
        raise TypeError(f"costs is a DataFrame or a matrix, with {_LAYOUT}; not a mapping.")
    if isinstance(costs, pd.DataFrame):
        costs = predicted_by_actual(costs)
        rows, columns = (classes.positions(axis.tolist()) for axis in costs.axes)
        if any(sorted(found) != list(range(len(classes))) for found in (rows, columns)):
            raise DataError(
                f"costs needs {_LAYOUT}: {show_all(classes.labels)}. Its rows are "
                f"{show_all(costs.index)} and its columns {show_all(costs.columns)}."
            )
        costs = costs.iloc[rows.argsort(), columns.argsort()]
    try:
        matrix = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        raise DataError(f"costs must be a table of numbers, with {_LAYOUT}.") from None
    if matrix.shape != (len(classes),) * 2:
        raise DataError(
            f"costs needs {_LAYOUT}: {show_all(classes.labels)}. Its shape is {matrix.shape}."
        )
    if not np.isfinite(matrix).all():
        raise DataError("costs must be finite, with none missing. A right decision is usually 0.")
    return matrix

"""Which fold each row is held out in."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.arrays import Ints
from bayesnb.errors import DataError, show
from bayesnb.frame.columns import Factor, read_factor


def assign_folds(folds: Any, response: Factor, seed: Any) -> tuple[Ints, pd.Index]:
    """Each row's fold, and the folds' labels. `folds` is "loo", a number, or an array."""
    n_rows = len(response)
    if isinstance(folds, str | Integral):
        count = n_rows if folds == "loo" else folds
        if isinstance(count, str) or not 2 <= int(count) <= n_rows:
            raise ValueError(
                f"folds is 'loo', an array of labels, or a number from 2 to the {n_rows:,} rows; "
                f"not {show(folds)}."
            )
        codes = np.arange(n_rows) if folds == "loo" else _stratified(response, int(count), seed)
        return codes, pd.RangeIndex(int(count), name="fold")
    given = read_factor(folds, "folds").pruned()
    if len(given.levels) < 2 or given.codes.min() < 0:
        raise DataError("folds needs a label for every row, and two or more different ones.")
    return given.codes, given.levels.index("fold")


def _stratified(response: Factor, count: int, seed: Any) -> Ints:
    """Shuffle each class, then deal all the rows round the folds like cards."""
    random = np.random.default_rng(seed)
    dealt = (np.arange(len(response)) % count).astype(np.min_scalar_type(-count))
    sizes = np.bincount(response.codes.astype(np.intp) + 1)
    for hand in np.split(dealt, np.cumsum(sizes)[:-1]):
        hand[:] = hand.take(random.permutation(len(hand)))
    codes = np.empty_like(dealt)
    codes[np.argsort(response.codes, kind="stable")] = dealt
    return codes


def members(codes: Ints) -> list[Ints]:
    """The rows of each fold."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])

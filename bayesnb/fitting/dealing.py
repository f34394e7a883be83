"""The folds in which a method tries its own settings. The same rows always get the same folds."""

from __future__ import annotations

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.data.sources import Rows

FOLDS = 10


def dealt(rows: Rows) -> Floats:
    """Each row's weight in each fold. Classes are dealt evenly, and whole weights case by case."""
    # Classes take their turn as they first occur, so that their labels and order do not matter.
    turns, weights = pd.factorize(rows.labels.codes)[0].astype(np.int16), rows.weights
    order = turns.argsort(kind="stable")
    by_case = weights is not None and not (weights % 1).any() and weights.sum() < 2**53
    cases = weights[order] if weights is not None and by_case else np.ones(len(order))
    rounds, extra = np.divmod(np.append(0.0, cases.cumsum()).astype(np.int64), FOLDS)
    # Each round starts at another fold, lest folds fall in step with a design that repeats.
    starts = np.random.default_rng(0).integers(FOLDS, size=4093)[rounds % 4093]
    places = (np.arange(FOLDS, dtype=np.int8)[:, None] + starts.astype(np.int8)) % FOLDS
    shares = np.diff((places < extra.astype(np.int8)).view(np.int8)) + np.diff(rounds).astype(float)
    back = np.empty_like(order)
    back[order] = np.arange(len(order))
    in_fold: Floats = shares.take(back, axis=1)
    return in_fold if weights is None or by_case else in_fold * weights

"""From posteriors to classes, when the most probable class is not the best choice."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import show
from bayesnb.evaluate.costs import Costs, read_costs
from bayesnb.evaluate.outcomes import find_positive, read_posteriors


def classify(
    score: pd.DataFrame,
    positive: Hashable = None,
    cutoff: float | None = None,
    *,
    costs: Costs | None = None,
) -> pd.Series[Any]:
    """Classify by a cutoff on one class's posterior, or by the least expected cost.

    Parameters
    ----------
    score : DataFrame
        Posteriors, from ``predict(newdata, type="raw")``.
    positive : label, optional
        The class chosen wherever its posterior is `cutoff` or more. Any other row gets the most
        probable of the other classes.
    cutoff : float, optional
        A probability, or any ``threshold`` of a ROC curve made from these posteriors; 0.5 by
        default.
    costs : DataFrame or matrix, optional
        Instead of `positive` and `cutoff`. As in a confusion table, rows are predicted classes and
        columns actual ones: by label, or in the order of the columns of `score`. A gain is a
        negative cost, and ties go to the first class. Expected costs are only as good as the
        posteriors, so look at their `reliability`.

    Returns
    -------
    pandas.Series
        Categorical, with the index of `score`.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnb as nb
    >>> posterior = pd.DataFrame({"repaid": [0.95, 0.7, 0.4], "default": [0.05, 0.3, 0.6]})
    >>> nb.classify(posterior, "default", cutoff=0.2).tolist()
    ['repaid', 'default', 'default']

    A missed default costs five times as much as a good customer turned away:

    >>> nb.classify(posterior, costs=[[0, 5], [1, 0]]).tolist()
    ['repaid', 'default', 'default']
    """
    posterior, classes = read_posteriors(score, "score")
    if (costs is None) == (positive is None) or not (costs is None or cutoff is None):
        raise TypeError(
            "Call classify(posteriors, positive, cutoff) or classify(posteriors, costs=...)."
        )
    if costs is not None:
        matrix = read_costs(costs, classes)
        # As savings, equal costs give back the posteriors exactly, and so the same ties.
        merit = posterior @ (matrix.max(axis=0) - matrix).T
    else:
        cutoff = 0.5 if cutoff is None else cutoff
        if not (0 <= cutoff <= 1 or cutoff == np.inf):
            raise ValueError(f"cutoff is a probability, from 0 to 1, not {show(cutoff)}.")
        column, merit = find_positive(positive, classes), posterior.copy()
        merit[:, column] = np.where(posterior[:, column] >= cutoff, np.inf, -np.inf)
    chosen = pd.Categorical.from_codes(merit.argmax(axis=1), score.columns.rename(None))
    return pd.Series(chosen, score.index)

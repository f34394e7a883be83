"""`plot_explanation` and `plot_importance`."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Integral
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import text_of
from bayesnb.core.types import Frame, Where
from bayesnb.data.table import Table
from bayesnb.display.text import number_texts
from bayesnb.model.posterior import first_best, normalize
from bayesnb.model.term import FittedTerm
from bayesnb.plots import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMED_COLUMNS = 3
_MEASURES = {
    "adjusted_gain": "Information gain beyond chance (nats)",
    "information_gain": "Information gain (nats)",
    "gain_ratio": "Gain ratio",
    "gini_gain": "Gini gain",
}


def plot_explanation(
    fit: Fit, row: Frame, against: Hashable = None, *, top: int = 12, ax: Where = None
) -> Figure:
    """Draw what the prior and each term add to the log odds of one row's predicted class.

    Parameters
    ----------
    fit : Fit
    row : Series, dict, or frame or matrix of one row
    against : label, optional
        The class to compare with; by default the second most probable.
    top : int
        How many terms get a bar, the strongest first. The rest share one, so the bars add up.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
    >>> figure = nb.plot_explanation(fit, {"Class": "1st", "Sex": "Female", "Age": "Adult"})
    >>> figure.axes[0].get_title("left")
    'Posterior: Yes 0.901, No 0.0993'
    """
    require_matplotlib()
    from bayesnb.plots.bar_charts import plot_log_odds

    if not isinstance(fit, Fit):
        raise TypeError(f"Call plot_explanation(fit, row); got a {type(fit).__name__} as fit.")
    _check_top(top)
    if (count := (table := fit._model.read(row)).n_rows) != 1:
        raise DataError(f"plot_explanation draws one row, not {count:,}. Pass data.iloc[[i]].")
    parts = fit.explain(table).droplevel("row")
    scores = parts.sum().to_numpy()[:, None]
    posterior = np.empty_like(scores)
    normalize(scores - scores.max(), posterior)
    best = int(first_best(scores - scores.max())[0])
    rivals = [int(k) for k in np.argsort(-scores[:, 0], kind="stable") if k != best]
    rivals = [k for k in rivals if np.isfinite(scores[k, 0])]
    if not rivals:
        raise DataError("The model has only one possible class, so there are no odds to draw.")
    rival = rivals[0] if against is None else fit._model.classes.find(against)
    if rival not in rivals:
        raise DataError(
            f"The row is predicted {show(parts.columns[best])}, so against is one of "
            f"{show_all(parts.columns[rivals])}; not {show(against)}."
        )
    odds = parts.iloc[:, best] - parts.iloc[:, rival]
    odds.index = pd.Index(["(prior)", *(_with_values(x, table) for x in fit._model.terms.values())])
    return plot_log_odds(odds, pd.Series(posterior[:, 0], parts.columns), (best, rival), top, ax)


def _with_values(term: FittedTerm, row: Table) -> str:
    """Such as "age = 52" or "sex = Male | relationship = Husband"."""
    if len(term.columns + term.given) > _NAMED_COLUMNS:
        return str(term.name)
    parts = (
        ", ".join(f"{x} = {_value(row, x)}" for x in own) for own in (term.columns, term.given)
    )
    return " | ".join(filter(None, parts))


def _value(row: Table, name: Hashable) -> str:
    (factor,) = row.factors([name])
    if factor.codes[0] < 0:
        return "(missing)"
    label = factor.levels.labels[factor.codes[0]]
    return number_texts([label], 4)[0] if isinstance(label, float) else text_of(label)


def plot_importance(
    ranking: pd.DataFrame,
    measure: Literal[
        "adjusted_gain", "information_gain", "gain_ratio", "gini_gain"
    ] = "adjusted_gain",
    *,
    top: int = 20,
    ax: Where = None,
) -> Figure:
    """Draw a ranking of predictors as bars.

    Parameters
    ----------
    ranking : DataFrame
        From `importance`.
    measure : {"adjusted_gain", "information_gain", "gain_ratio", "gini_gain"}
        The column to draw and sort by.
    top : int
        How many predictors to draw.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import bayesnb as nb
    >>> figure = nb.plot_importance(nb.importance("Survived ~ .", nb.datasets.titanic()))
    >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
    ['Sex', 'Class', 'Age']
    """
    require_matplotlib()
    from bayesnb.plots.bar_charts import plot_ranking

    if measure not in _MEASURES:
        raise ValueError(f"measure is one of {show_all(_MEASURES)}; not {show(measure)}.")
    if not isinstance(ranking, pd.DataFrame) or measure not in ranking.columns or ranking.empty:
        raise TypeError(f"ranking must be a frame from importance(), with rows and {measure!r}.")
    _check_top(top)
    return plot_ranking(ranking[measure], _MEASURES[measure], top, ax)


def _check_top(top: object) -> None:
    if not isinstance(top, Integral) or int(top) < 1:
        raise ValueError(f"top is a whole number, 1 or more; not {show(top)}.")

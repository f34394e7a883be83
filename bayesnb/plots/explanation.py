"""`plot_explanation` and `plot_importance`."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Integral
from typing import TYPE_CHECKING, Literal, cast

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import text_of
from bayesnb.core.types import Frame, Where
from bayesnb.data.table import Table
from bayesnb.display.text import number_texts
from bayesnb.families.pictures import MISSING, cell_label
from bayesnb.model.model import Model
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

    A bar names the row's values, and each word of a text has a bar of its own.

    Parameters
    ----------
    fit : Fit
    row : Series, dict, or frame or matrix of one row
    against : label, optional
        The class to compare with; by default the second most probable.
    top : int
        How many terms or words get a bar, the strongest first. The rest share one.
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
    # A stream of rows can be read only once.
    parts = fit.explain(cast(Frame, table), detail=True).droplevel("row")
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
    odds = _labelled(parts.iloc[:, best] - parts.iloc[:, rival], fit._model, table)
    return plot_log_odds(odds, pd.Series(posterior[:, 0], parts.columns), (best, rival), top, ax)


def _labelled(odds: pd.Series[float], model: Model, row: Table) -> pd.Series[float]:
    """From an index of terms and words to the bars' labels, without terms of no weight."""
    with_words = {name for name, word in odds.index if word != ""}
    bars = [("(prior)", odds.iloc[0])]
    for (name, word), value in zip(odds.index[1:], odds.iloc[1:], strict=True):
        if word != "":
            label = "(absent words)" if word == "(absent)" else str(word)
            bars.append((f"{name}: {label}" if len(with_words) > 1 else label, value))
        elif model.terms[name].weight:
            bars.append((_with_values(model.terms[name], row), value))
    return pd.Series([value for _, value in bars], [label for label, _ in bars])


def _with_values(term: FittedTerm, row: Table) -> str:
    """Such as "age = 52" or "sex = Male | relationship = Husband"."""
    columns = term.columns + term.given
    if len(columns) > _NAMED_COLUMNS or "words" in row.kinds(columns):
        return str(term.name)
    sides = (", ".join(f"{x} = {_value(row, x)}" for x in y) for y in (term.columns, term.given))
    values = " | ".join(filter(None, sides))
    is_named_for_them = all(str(x) in str(term.name) for x in term.columns)
    return values if is_named_for_them else f"{term.name}: {values}"


def _value(row: Table, name: Hashable) -> str:
    if row.incomplete([name])[0]:
        return MISSING
    if row.kinds([name]) == ["number"]:
        return number_texts(row.numbers([name]).read().values[0], 4)[0]
    (factor,) = row.factors([name])
    return text_of(cell_label(factor.levels.labels[factor.codes[0]]))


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

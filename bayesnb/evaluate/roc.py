"""What a score does at every cutoff, and classes at the cutoff chosen."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show
from bayesnb.core.immutable import Immutable
from bayesnb.core.levels import Levels
from bayesnb.data.columns import read_numbers
from bayesnb.display import html
from bayesnb.evaluate.outcomes import find_positive, read_outcomes, warn_of_incomplete
from bayesnb.plots import require_matplotlib
from bayesnb.summaries.points import Points

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Roc(Immutable):
    """What `roc` returns.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], "spam").curve
       threshold  sensitivity  specificity  targeted  cumulative_gain      lift
    0        inf          0.0          1.0      0.00              0.0       NaN
    1        0.9          0.5          1.0      0.25              0.5  2.000000
    2        0.6          1.0          0.5      0.75              1.0  1.333333
    3        0.2          1.0          0.0      1.00              1.0  1.000000
    """

    _positive: Hashable
    _position: int
    _thresholds: Floats
    _hits: Floats
    _false_alarms: Floats

    @property
    def positive(self) -> Hashable:
        """The class that a high score stands for."""
        return self._positive

    @property
    def auc(self) -> float:
        """The area under the curve: the chance that a positive outscores a negative, ties half."""
        found, alarms = self._hits / self._hits[-1], self._false_alarms / self._false_alarms[-1]
        return float(np.diff(alarms) @ (found[1:] + found[:-1]) / 2)

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each distinct score, highest first, after one where nothing is positive.

        Rows that score ``threshold`` or more are called positive. ``targeted`` is their share of
        all rows, ``cumulative_gain`` their share of the positives, and ``lift`` the second over
        the first. A gains chart plots ``cumulative_gain`` against ``targeted``.
        """
        called = self._hits + self._false_alarms
        found, targeted = self._hits / self._hits[-1], called / called[-1]
        return pd.DataFrame(
            {
                "threshold": self._thresholds,
                "sensitivity": found,
                "specificity": 1 - self._false_alarms / self._false_alarms[-1],
                "targeted": targeted,
                "cumulative_gain": found,
                "lift": np.append(np.nan, found[1:] / targeted[1:]),
            }
        )

    def plot(self, kind: str = "roc", *, ax: Any = None) -> Figure:
        """Draw the "roc" curve, the cumulative "gains", or "both".

        `ax` is where to draw: one matplotlib Axes for each panel.

        Examples
        --------
        >>> import bayesnb as nb
        >>> figure = nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], "spam").plot()
        >>> figure.axes[0].lines[0].get_label()
        'AUC 0.875'
        """
        require_matplotlib()
        from bayesnb.plots.evaluation import plot_roc

        return plot_roc(self.curve, self.auc, self._positive, self._position, kind, ax)

    def _repr_html_(self) -> str:
        facts = {"positive": self._hits[-1], "negative": self._false_alarms[-1], "AUC": self.auc}
        table = html.table(pd.DataFrame(facts, [self._positive]))
        return html.card("ROC curve", html.side_by_side([table]))

    def __repr__(self) -> str:
        return (
            f"ROC curve for {show(self._positive)}: {self._hits[-1]:,.10g} positive and "
            f"{self._false_alarms[-1]:,.10g} negative, {len(self._hits) - 1:,} distinct scores\n"
            f"Area under the curve: {self.auc:.4f}"
        )


def roc(score: Any, actual: Any, positive: Hashable, *, weights: Any = None) -> Roc:
    """The receiver operating characteristic of a score for one class against the rest.

    Parameters
    ----------
    score : sequence of numbers, or DataFrame
        Higher means more likely positive. From a frame of posteriors, the column of `positive`.
    actual : sequence of labels
        Two Series must have the same index. Rows where either is missing are left out, with a
        warning.
    positive : label
    weights : sequence of numbers, optional
        How many times each row counts.

    Returns
    -------
    Roc
        With ``auc`` and ``curve``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], positive="spam")
    ROC curve for 'spam': 2 positive and 2 negative, 3 distinct scores
    Area under the curve: 0.8750
    """
    column = None
    if isinstance(score, pd.DataFrame) and score.shape[1] > 1:
        column = _column_of(positive, score)
        score = score.iloc[:, column]
    scores, truth, frequencies = read_outcomes("score", score, read_numbers, actual, weights)
    code = find_positive(positive, truth.levels)
    incomplete = np.isnan(scores) | (truth.codes < 0)
    counted = ~incomplete if frequencies is None else ~incomplete & (frequencies > 0)
    points, is_positive = Points(scores, frequencies), truth.codes == code
    sides = [points[np.flatnonzero(counted & side)] for side in (is_positive, ~is_positive)]
    if not all(map(len, sides)):
        raise DataError(f"A ROC curve needs rows of {show(positive)} and rows of another class.")
    warn_of_incomplete(incomplete)
    # Sorting values is far quicker than ordering rows, and two sorted runs merge in one pass.
    both = Points.joined(parallel.run(Points.sorted, sides, len(scores)))
    order = both.values.argsort(kind="stable")[::-1]
    ranked, is_hit = both[order], order < len(sides[0])
    last_of_tie = np.flatnonzero(np.append(ranked.values[1:] != ranked.values[:-1], True))
    return Roc(
        _positive=truth.levels.labels[code],
        _position=code if column is None else column,
        _thresholds=np.append(np.inf, ranked.values[last_of_tie]),
        _hits=np.append(0, np.cumsum(ranked.masses() * is_hit)[last_of_tie]),
        _false_alarms=np.append(0, np.cumsum(ranked.masses() * ~is_hit)[last_of_tie]),
    )


def classify(score: pd.DataFrame, positive: Hashable, cutoff: float = 0.5) -> pd.Series[Any]:
    """Classify as `positive` where its posterior is `cutoff` or more.

    Parameters
    ----------
    score : DataFrame
        Posteriors, from ``predict(newdata, type="raw")``.
    positive : label
    cutoff : float
        A probability, or any ``threshold`` of a ROC curve made from these posteriors.

    Returns
    -------
    pandas.Series
        Categorical. A row below the cutoff gets the most probable of the other classes.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnb as nb
    >>> posterior = pd.DataFrame({"repaid": [0.95, 0.7, 0.4], "default": [0.05, 0.3, 0.6]})
    >>> nb.classify(posterior, "default", cutoff=0.2).tolist()
    ['repaid', 'default', 'default']
    """
    if not isinstance(score, pd.DataFrame) or score.shape[1] < 2:
        raise TypeError("score must be a frame with a column a class: use predict(type='raw').")
    if not (0 <= cutoff <= 1 or cutoff == np.inf):
        raise ValueError(f"cutoff is a probability, from 0 to 1, not {show(cutoff)}.")
    column, posterior = _column_of(positive, score), score.to_numpy(np.float64, copy=True)
    if not ((posterior >= 0) & (posterior <= 1)).all():
        raise DataError("score must hold probabilities, none missing: use predict(type='raw').")
    posterior[:, column] = np.where(posterior[:, column] >= cutoff, np.inf, -np.inf)
    classes = pd.Categorical.from_codes(posterior.argmax(axis=1), score.columns.rename(None))
    return pd.Series(classes, score.index)


def _column_of(positive: Hashable, posterior: pd.DataFrame) -> int:
    return find_positive(positive, Levels(tuple(posterior.columns.tolist()), "declared"))

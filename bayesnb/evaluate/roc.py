"""What a score does at every cutoff."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from statistics import NormalDist
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, show, show_all, warn
from bayesnb.core.immutable import Immutable
from bayesnb.core.levels import Levels
from bayesnb.data.columns import read_numbers
from bayesnb.display import html
from bayesnb.evaluate import delong
from bayesnb.evaluate.costs import Costs, read_costs
from bayesnb.evaluate.outcomes import (
    Column,
    check_level,
    classes_of,
    find_positive,
    read_outcomes,
    warn_of_incomplete,
)
from bayesnb.plots import require_matplotlib
from bayesnb.summaries.points import Points

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.typing import ColorType

_ORDER = "The score comes first, as in roc(score, actual, positive); pROC has it second."
_PLAUSIBLE_CLASSES = 10


class Scored(NamedTuple):
    """Every row, kept so that two curves can be paired. Rows on neither side do not count."""

    points: Points
    sides: tuple[Mask, Mask]
    incomplete: Mask
    index: pd.Index


class Roc(Immutable):
    """What `roc` returns.

    Examples
    --------
    >>> import bayesnb as nb
    >>> curve = nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], "spam").curve
    >>> curve[["threshold", "sensitivity", "specificity", "precision"]].round(2)
       threshold  sensitivity  specificity  precision
    0        inf          0.0          1.0        NaN
    1        0.9          0.5          1.0       1.00
    2        0.6          1.0          0.5       0.67
    3        0.2          1.0          0.0       0.50
    """

    _positive: Hashable
    _position: int
    _classes: Levels
    _rows: Scored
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
    def average_precision(self) -> float:
        """The area under the steps of precision against recall, as in scikit-learn."""
        precision = self._hits[1:] / (self._hits + self._false_alarms)[1:]
        return float(np.diff(self._hits) @ precision / self._hits[-1])

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each distinct score, highest first, after one where nothing is positive.

        Rows that score ``threshold`` or more are called positive. ``targeted`` is their share of
        all rows, ``cumulative_gain`` their share of the positives, ``lift`` the second over the
        first, and ``precision`` the share of them that are positive.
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
                "precision": np.append(np.nan, self._hits[1:] / called[1:]),
            }
        )

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """DeLong's confidence interval for `auc`, held within 0 and 1, as pROC's ``ci.auc``.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> lower, upper = nb.roc(iris["Sepal.Length"], iris["Species"], "virginica").interval()
        >>> round(lower, 3), round(upper, 3)
        (0.833, 0.941)
        """
        check_level(level)
        counts = self._hits, self._false_alarms
        error = delong.std_error(map(Points, delong.placements(*counts), map(np.diff, counts)))
        margin = NormalDist().inv_cdf((1 + level) / 2) * error
        return max(self.auc - margin, 0.0), min(self.auc + margin, 1.0)

    def best_cutoff(self, costs: Costs | None = None) -> float:
        """The ``threshold`` that does best on these rows; of several, the highest.

        `classify` takes it as `cutoff`. It is infinite if no row is worth calling positive.

        Parameters
        ----------
        costs : DataFrame or matrix, optional
            Two by two, as for `classify`: the cutoff then has the least total cost. If there are
            more classes, a frame whose labels are `positive` and any name for the rest. Without
            costs it has the largest Youden's index, sensitivity + specificity - 1.

        Examples
        --------
        >>> import bayesnb as nb
        >>> curve = nb.roc([0.9, 0.8, 0.7, 0.4, 0.3, 0.1], [1, 1, 0, 0, 1, 0], 1)
        >>> curve.best_cutoff(), curve.best_cutoff(costs=[[0, 5], [1, 0]])
        (0.8, 0.3)
        """
        hit, alarm = 1 / self._hits[-1], 1 / self._false_alarms[-1]
        if costs is not None:
            sides = self._two_classes(costs)
            matrix, yes = read_costs(costs, sides), find_positive(self._positive, sides)
            extra = matrix[yes] - matrix[1 - yes]
            hit, alarm = -extra[yes], extra[1 - yes]
        merit = hit * self._hits - alarm * self._false_alarms
        return float(self._thresholds[np.argmax(merit >= merit.max() - 1e-12 * np.ptp(merit))])

    def _two_classes(self, costs: Costs) -> Levels:
        if len(self._classes) == 2:
            return self._classes
        if isinstance(costs, pd.DataFrame) and costs.shape == (2, 2):
            return classes_of(costs)
        raise DataError(
            f"The curve sets {show(self._positive)} against all other classes, so costs must be a "
            "2 by 2 frame labelled with it and a name for the rest. For a cost of each pair of "
            "classes, call classify(posteriors, costs=...)."
        )

    def plot(
        self,
        kind: Literal["roc", "gains", "precision_recall", "lift", "both", "all"] = "roc",
        *,
        ax: Axes | Sequence[Axes] | None = None,
        label: str | None = None,
        color: ColorType | None = None,
    ) -> Figure:
        """Draw the curve, or what else the score does at each cutoff.

        Parameters
        ----------
        kind : {"roc", "gains", "precision_recall", "lift", "both", "all"}
            "lift" is that of each tenth of the rows, and "both" is the first two kinds.
        ax : matplotlib.axes.Axes or a sequence of them, optional
            Where to draw: one for each panel. They may already show other curves.
        label : str, optional
            The curve's name in the legend.
        color : optional
            By default the positive class's, or the next one that is free in `ax`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> figure = nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], "spam").plot()
        >>> figure.axes[0].lines[0].get_label()
        'AUC 0.875'
        """
        require_matplotlib()
        from bayesnb.plots.evaluation import Style, plot_roc

        style = Style(self._positive, self._position, label, color)
        return plot_roc(self.curve, self.auc, self.average_precision, kind, style, ax)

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


def roc(
    score: pd.DataFrame | Column,
    actual: Column,
    positive: Hashable = None,
    *,
    weights: Column | None = None,
) -> Roc:
    """The receiver operating characteristic of a score for one class against the rest.

    Parameters
    ----------
    score : sequence of numbers, or DataFrame
        Higher means more likely positive. From a frame of posteriors, the column of `positive`.
    actual : sequence of labels
        Paired with `score` as in `confusion_matrix`.
    positive : label
        Always needed: neither it nor the direction is guessed from the data.
    weights : sequence of numbers, optional
        How many times each row counts.

    Returns
    -------
    Roc
        With ``auc``, ``interval``, ``curve``, ``best_cutoff`` and ``plot``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.roc([0.9, 0.6, 0.6, 0.2], ["spam", "spam", "ham", "ham"], positive="spam")
    ROC curve for 'spam': 2 positive and 2 negative, 3 distinct scores
    Area under the curve: 0.8750
    """
    if positive is None:
        raise TypeError(f"roc needs positive, the class that a high score stands for. {_ORDER}")
    try:
        result = _roc(score, actual, positive, weights)
    except DataError:
        swapped = None
        with suppress(DataError, TypeError):
            swapped = _roc(actual, score, positive, weights)
        if swapped is None:
            raise
        raise DataError(f"score holds classes, and actual holds scores. {_ORDER}") from None
    if len(result._thresholds) <= 3 and len(result._classes) > _PLAUSIBLE_CLASSES:
        values = show_all(result._thresholds[1:])
        warn(f"score is only {values}, and actual has {len(result._classes):,} classes. {_ORDER}")
    warn_of_incomplete(result._rows.incomplete)
    return result


def _roc(
    score: pd.DataFrame | Column, actual: Column, positive: Hashable, weights: Column | None
) -> Roc:
    classes = None
    if isinstance(score, pd.DataFrame) and score.shape[1] > 1:
        classes = classes_of(score)
        score = score.iloc[:, find_positive(positive, classes)]
    scores, truth, frequencies, index = read_outcomes("score", score, read_numbers, actual, weights)
    code = find_positive(positive, truth.levels)
    incomplete = np.isnan(scores) | (truth.codes < 0)
    counted = ~incomplete if frequencies is None else ~incomplete & (frequencies > 0)
    points = Points(scores.copy(), None if frequencies is None else frequencies.copy())
    is_positive = truth.codes == code
    rows = Scored(points, (counted & is_positive, counted & ~is_positive), incomplete, index)
    sides = [points[np.flatnonzero(side)] for side in rows.sides]
    if not all(map(len, sides)):
        raise DataError(f"A ROC curve needs rows of {show(positive)} and rows of another class.")
    # Sorting values is far quicker than ordering rows, and two sorted runs merge in one pass.
    both = Points.joined(parallel.run(Points.sorted, sides, len(scores)))
    order = both.values.argsort(kind="stable")[::-1]
    ranked, is_hit = both[order], order < len(sides[0])
    last_of_tie = np.flatnonzero(np.append(ranked.values[1:] != ranked.values[:-1], True))
    return Roc(
        _positive=truth.levels.labels[code],
        _position=find_positive(positive, classes or truth.levels),
        _classes=classes or truth.levels,
        _rows=rows,
        _thresholds=np.concatenate([[np.inf], ranked.values[last_of_tie]]),
        _hits=np.append(0, np.cumsum(ranked.masses() * is_hit)[last_of_tie]),
        _false_alarms=np.append(0, np.cumsum(ranked.masses() * ~is_hit)[last_of_tie]),
    )

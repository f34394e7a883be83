"""The result of `roc`."""

from __future__ import annotations

from collections.abc import Hashable
from statistics import NormalDist
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Mask
from bayesnb.core.errors import DataError, show
from bayesnb.core.immutable import Immutable
from bayesnb.core.levels import Levels
from bayesnb.core.types import Where
from bayesnb.display import html
from bayesnb.evaluate.costs import Costs, read_costs
from bayesnb.evaluate.outcomes import (
    classes_of,
    find_positive,
)
from bayesnb.evaluate.ranking import Ranking, delong_error
from bayesnb.families.uncertainty import check_level
from bayesnb.plots import require_matplotlib
from bayesnb.summaries.points import Points

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.typing import ColorType


class Scored(NamedTuple):
    """Every row, kept so that two curves can be paired. Rows on neither side do not count."""

    points: Points
    sides: tuple[Mask, Mask]
    incomplete: Mask
    labels: pd.Index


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
    _ranking: Ranking

    @property
    def positive(self) -> Hashable:
        """The class that a high score stands for."""
        return self._positive

    @property
    def auc(self) -> float:
        """The area under the curve: the chance that a positive outscores a negative, ties half."""
        return self._ranking.auc

    @property
    def average_precision(self) -> float:
        """The area under the steps of precision against recall, as in scikit-learn."""
        _, hits, false_alarms = self._ranking
        precision = hits[1:] / (hits + false_alarms)[1:]
        return float(np.diff(hits) @ precision / hits[-1])

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each distinct score, highest first, after one where nothing is positive.

        Rows that score ``threshold`` or more are called positive. ``targeted`` is their share of
        all rows, ``cumulative_gain`` their share of the positives, ``lift`` the second over the
        first, and ``precision`` the share of them that are positive.
        """
        thresholds, hits, false_alarms = self._ranking
        called = hits + false_alarms
        found, targeted = hits / hits[-1], called / called[-1]
        return pd.DataFrame(
            {
                "threshold": thresholds,
                "sensitivity": found,
                "specificity": 1 - false_alarms / false_alarms[-1],
                "targeted": targeted,
                "cumulative_gain": found,
                "lift": np.append(np.nan, found[1:] / targeted[1:]),
                "precision": np.append(np.nan, hits[1:] / called[1:]),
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
        error = delong_error(self._ranking.placements())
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
        thresholds, hits, false_alarms = self._ranking
        hit, alarm = 1 / hits[-1], 1 / false_alarms[-1]
        if costs is not None:
            sides = self._two_classes(costs)
            matrix, yes = read_costs(costs, sides), find_positive(self._positive, sides)
            extra = matrix[yes] - matrix[1 - yes]
            hit, alarm = -extra[yes], extra[1 - yes]
        merit = hit * hits - alarm * false_alarms
        return float(thresholds[np.argmax(merit >= merit.max() - 1e-12 * np.ptp(merit))])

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
        ax: Where = None,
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
        from bayesnb.plots.curves import Style, plot_roc

        style = Style(self._positive, self._position, label, color)
        return plot_roc(self.curve, self.auc, self.average_precision, kind, style, ax)

    def _repr_html_(self) -> str:
        _, hits, false_alarms = self._ranking
        facts = {"positive": hits[-1], "negative": false_alarms[-1], "AUC": self.auc}
        table = html.table(pd.DataFrame(facts, [self._positive]))
        return html.card("ROC curve", html.side_by_side([table]))

    def __repr__(self) -> str:
        _, hits, false_alarms = self._ranking
        return (
            f"ROC curve for {show(self._positive)}: {hits[-1]:,.10g} positive and "
            f"{false_alarms[-1]:,.10g} negative, {len(hits) - 1:,} distinct scores\n"
            f"Area under the curve: {self.auc:.4f}"
        )

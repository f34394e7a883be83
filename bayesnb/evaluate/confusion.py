"""Predicted against actual classes, with the statistics of caret's confusionMatrix."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.core.immutable import Immutable
from bayesnb.core.levels import Levels
from bayesnb.core.types import Column, Where
from bayesnb.data.crosstab import count_cells
from bayesnb.display import html
from bayesnb.evaluate.confusion_statistics import class_statistics, overall_statistics
from bayesnb.evaluate.outcomes import (
    find_positive,
    predicted_by_actual,
    read_classes,
    read_outcomes,
    warn_of_incomplete,
)
from bayesnb.plots import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CLASSES_SHOWN = 20
# What R, pandas and spreadsheets call a line of totals.
_MARGINS = ("Sum", "All", "Total")


class ConfusionMatrix(Immutable):
    """What `confusion_matrix` returns. As in caret, a statistic that is 0 / 0 is NaN.

    Examples
    --------
    >>> import bayesnb as nb
    >>> result = nb.confusion_matrix(list("aabbb"), list("abbbb"))
    >>> result.by_class[["sensitivity", "precision"]]
           sensitivity  precision
    class
    a             1.00        0.5
    b             0.75        1.0
    """

    _counts: Floats | Ints
    _classes: Levels
    _positive: Hashable

    def __init__(self, counts: Floats | Ints, classes: Levels, positive: Hashable = None) -> None:
        if positive is not None:
            positive = classes.labels[find_positive(positive, classes)]
        elif len(classes) == 2:
            positive = classes.labels[0]
        super().__init__(_counts=counts.copy(), _classes=classes, _positive=positive)

    @property
    def positive(self) -> Hashable:
        """The class of interest: by default the first of two, and None among more."""
        return self._positive

    @property
    def table(self) -> pd.DataFrame:
        """Counts, with a row for each predicted class and a column for each actual one."""
        index = self._classes.index
        return pd.DataFrame(self._counts, index("predicted"), index("actual"), copy=True)

    @property
    def overall(self) -> pd.Series[float]:
        """Accuracy and its exact 95% interval, the no-information rate, kappa, and two tests.

        ``accuracy_p_value`` tests whether accuracy exceeds the no-information rate, which is
        the largest class's share. ``mcnemar_p_value`` tests whether errors go both ways equally.
        The interval and the tests need whole counts, and are NaN under fractional weights.
        """
        return pd.Series(overall_statistics(self._counts), dtype=float)

    @property
    def by_class(self) -> pd.DataFrame:
        """A row for each class, taken as positive against the rest; caret's byClass columns."""
        return pd.DataFrame(class_statistics(self._counts), self._classes.index("class"))

    def plot(
        self,
        kind: Literal["heatmap", "counts", "both"] = "both",
        *,
        ax: Where = None,
    ) -> Figure:
        """Draw the table as a "heatmap", actual beside predicted "counts", or "both".

        `ax` is where to draw: one matplotlib Axes for each panel.

        Examples
        --------
        >>> import bayesnb as nb
        >>> figure = nb.confusion_matrix(list("aabbb"), list("abbbb")).plot("heatmap")
        >>> [text.get_text() for text in figure.axes[0].texts]
        ['1', '1', '0', '3']
        """
        require_matplotlib()
        from bayesnb.plots.evaluation import plot_confusion

        return plot_confusion(self.table, kind, ax)

    def _shown_classes(self) -> tuple[pd.DataFrame, str]:
        if self._positive is None:
            return self.by_class, "By class"
        return self.by_class.iloc[[self._classes.find(self._positive)]], "Positive class"

    def _repr_html_(self) -> str:
        by_class, heading = self._shown_classes()
        tables = [
            html.table(self.table, "Counts", self._classes.labels, columns=12),
            html.table(self.overall, "Overall"),
            html.table(by_class.T.rename_axis(columns=None), heading),
        ]
        return html.card("Confusion matrix and statistics", html.side_by_side(tables))

    def __repr__(self) -> str:
        by_class, heading = self._shown_classes()
        rounded = "{:.4g}".format
        parts = [
            "Confusion matrix and statistics",
            self.table.to_string(max_rows=_CLASSES_SHOWN, max_cols=_CLASSES_SHOWN),
            self.overall.to_string(float_format=rounded),
            by_class.T.rename_axis(columns=heading).to_string(
                float_format="{:.4f}".format, max_cols=_CLASSES_SHOWN
            ),
        ]
        return "\n\n".join(parts)


def confusion_matrix(
    predicted: Column | pd.DataFrame,
    actual: Column | Hashable = None,
    positive: Hashable = None,
    *,
    weights: Column | None = None,
) -> ConfusionMatrix:
    """Cross predicted with actual classes, as caret's ``confusionMatrix`` does.

    Parameters
    ----------
    predicted, actual : sequence of labels
        Classes are matched by label. Two Series must have the same index, unless one has the
        default index and the other is not a reordering of it: those pair by position. Rows where
        either is missing are left out, with a warning.

        Or `predicted` alone is a table of counts, such as ``r.table(predicted, actual)``. Its rows
        are the predictions, unless its axes are named "actual" and "predicted" in that order.
    positive : label, optional
        The class whose statistics are printed. Of two classes the default is the first, as in
        caret. ``by_class`` has a row for every class either way.
    weights : sequence of numbers, optional
        How many times each row counts.

    Returns
    -------
    ConfusionMatrix
        With ``table``, ``overall`` and ``by_class``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> predicted, actual = ["no", "no", "yes", "yes"], ["no", "yes", "no", "yes"]
    >>> nb.confusion_matrix(predicted, actual, "yes", weights=[54, 32, 27, 231])
    Confusion matrix and statistics
    <BLANKLINE>
    actual     no  yes
    predicted
    no         54   32
    yes        27  231
    <BLANKLINE>
    accuracy                0.8285
    ...
    Positive class          yes
    sensitivity          0.8783
    specificity          0.6667
    ...
    """
    if positive is None and np.isscalar(actual):
        # caret's order: confusionMatrix(table, positive).
        positive, actual = actual, None
    if actual is None:
        predicted, actual, weights = _cells(predicted, weights)
    elif isinstance(predicted, pd.DataFrame) and predicted.shape[1] > 1:
        raise TypeError(
            "predicted must be one column of classes. Turn posteriors into classes with "
            "classify(); a table of counts needs no actual."
        )
    called, truth, frequencies, _ = read_outcomes(
        "predicted", predicted, read_classes, actual, weights
    )
    if not (complete := (called.codes >= 0) & (truth.codes >= 0)).any():
        raise DataError("No row has both a predicted and an actual class.")
    classes = _all_classes(called.levels, truth.levels)
    factors = [f.recoded(classes.positions(f.levels.labels), classes) for f in (called, truth)]
    counts = count_cells(factors, frequencies)
    if not counts.any():
        raise DataError("Every row's weight is zero, so there is nothing to count.")
    warn_of_incomplete(~complete)
    return ConfusionMatrix(counts, classes, positive)


def _cells(table: Any, weights: object) -> tuple[Column, Column, Column]:
    """The predicted class, actual class and count of each cell."""
    if isinstance(table, pd.Series) and table.index.nlevels == 2:
        table = table.unstack(fill_value=0)
    if isinstance(table, Mapping) or np.ndim(table) != 2 or weights is not None:
        raise TypeError("Call confusion_matrix(predicted, actual), or give only a table of counts.")
    frame = predicted_by_actual(pd.DataFrame(table))
    is_numeric = frame.size and all(dtype.kind in "fiu" for dtype in frame.dtypes)
    counts = frame.to_numpy(np.float64, na_value=np.nan) if is_numeric else np.array([np.nan])
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise DataError(
            "A table must hold counts, none negative or missing. For two columns of classes, "
            "call confusion_matrix(predicted, actual)."
        )
    if not isinstance(table, pd.DataFrame) and len(frame) != frame.shape[1]:
        raise DataError(f"A table without labels must be square, but its shape is {frame.shape}.")
    for axis in (0, 1):
        lines = counts.swapaxes(0, axis)
        if frame.axes[axis][-1] in _MARGINS and np.allclose(lines[-1], lines[:-1].sum(axis=0)):
            counts = lines[:-1].swapaxes(0, axis)
    predicted, actual = (
        pd.Categorical(labels := axis.tolist()[:size], pd.Index(labels).dropna().unique())[at]
        for axis, size, at in zip(
            frame.axes, counts.shape, np.indices(counts.shape).reshape(2, -1), strict=True
        )
    )
    return predicted, actual, counts.ravel()


def _all_classes(predicted: Levels, actual: Levels) -> Levels:
    """Both sides' classes, spelled as `actual` spells them."""
    found = actual.positions(predicted.labels)
    if (found < 0).all():
        raise DataError(
            f"predicted ({show_all(predicted.labels)}) and actual ({show_all(actual.labels)}) "
            "have no class in common. Give both the same labels."
        )
    pairs = list(zip(predicted.labels, found, strict=True))
    never_predicted = Levels(tuple(x for x in actual.labels if predicted.find(x) < 0), "declared")
    notes = Notes()
    for label in [label for label, at in pairs if at < 0][:_CLASSES_SHOWN]:
        if (near := never_predicted.near_match(label)) is not None:
            notes.add(
                "Labels that differ only by spaces or case count as different classes: {}. "
                "Clean them if they are the same.",
                f"predicted {show(label)} and actual {show(near)}",
            )
    notes.emit()
    respelled = dict.fromkeys(actual.labels[at] if at >= 0 else label for label, at in pairs)
    return actual.union(Levels(tuple(respelled), predicted.origin))

"""Whether posteriors can be taken at their word."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.immutable import Immutable
from bayesnb.core.types import Column, Where
from bayesnb.data.columns import read_numbers
from bayesnb.data.intervals import interval_codes
from bayesnb.display import html
from bayesnb.evaluate.outcomes import (
    check_probabilities,
    find_positive,
    read_outcomes,
    read_posteriors,
    warn_of_incomplete,
)
from bayesnb.families.uncertainty import check_level, of_share
from bayesnb.plots import require_matplotlib
from bayesnb.summaries.points import Points

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.typing import ColorType


class Reliability(Immutable):
    """What `reliability` returns.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.reliability([0.1, 0.1, 0.9, 0.9], ["no", "no", "yes", "no"], "yes", bins=2)
    Reliability of the posterior of 'yes'
    <BLANKLINE>
         n  predicted  observed  lower  upper
    bin
    1    2     0.1000    0.0000 0.0000 0.6576
    2    2     0.9000    0.5000 0.0945 0.9055
    <BLANKLINE>
    Calibration error: 0.2500
    """

    _table: pd.DataFrame
    _positive: Hashable
    _position: int

    @property
    def positive(self) -> Hashable:
        """The class whose posterior is judged; None if that is each row's most probable one."""
        return self._positive

    @property
    def table(self) -> pd.DataFrame:
        """A row for each bin that has rows, lowest first.

        ``n`` counts them, ``predicted`` is their mean posterior, and ``observed`` is how often
        the class came about, with Wilson's interval from ``lower`` to ``upper``.
        """
        return self._table.copy()

    @property
    def calibration_error(self) -> float:
        """The gap between ``predicted`` and ``observed``, averaged over the rows."""
        gaps = (self._table["predicted"] - self._table["observed"]).abs()
        return float(np.average(gaps, weights=self._table["n"]))

    def plot(
        self, *, ax: Where = None, label: str | None = None, color: ColorType | None = None
    ) -> Figure:
        """Draw observed against predicted rates. `ax`, `label` and `color` are as in `Roc.plot`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> result = nb.reliability([0.1, 0.1, 0.9, 0.9], [0, 0, 1, 0], 1, bins=2)
        >>> result.plot().axes[0].lines[0].get_ydata().tolist()
        [0.0, 0.5]
        """
        require_matplotlib()
        from bayesnb.plots.curves import Style, plot_reliability

        style = Style(self._positive, self._position, label, color)
        return plot_reliability(self._table, self.calibration_error, style, ax)

    def _texts(self) -> tuple[str, str]:
        subject = "the most probable class" if self._positive is None else show(self._positive)
        error = f"Calibration error: {self.calibration_error:.4f}"
        return f"Reliability of the posterior of {subject}", error

    def _repr_html_(self) -> str:
        title, error = self._texts()
        return html.card(title, html.table(self._table, rows=20), html.note(error))

    def __repr__(self) -> str:
        title, error = self._texts()
        table = self._table.to_string(max_rows=20, float_format="{:.4f}".format)
        return f"{title}\n\n{table}\n\n{error}"


def reliability(
    posteriors: pd.DataFrame | Column,
    actual: Column,
    positive: Hashable = None,
    bins: int | Sequence[float] = 10,
    *,
    weights: Column | None = None,
    level: float = 0.95,
) -> Reliability:
    """Set posteriors beside how often they came true. Use rows that the model has not seen.

    Parameters
    ----------
    posteriors : DataFrame, or sequence of probabilities
        From ``predict(newdata, type="raw")`` or a cross-validation; or those of `positive` alone.
    actual : sequence of labels
        Paired with `posteriors` as in `confusion_matrix`.
    positive : label, optional
        The class to judge. By default each row's most probable class is, which sets the model's
        confidence against its accuracy.
    bins : int or sequence of float
        How many bins of equal frequency, or their edges from 0 to 1. Equal posteriors share a
        bin, so there may be fewer.
    weights : sequence of numbers, optional
        How many times each row counts.
    level : float
        The intervals' confidence level.

    Returns
    -------
    Reliability
        With ``table``, ``calibration_error`` and ``plot``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> votes = nb.datasets.house_votes84()
    >>> held_out = nb.cross_validate("Class ~ .", votes, "loo").posterior
    >>> result = nb.reliability(held_out, votes["Class"], bins=[0, 0.99, 1])
    >>> result.table[["n", "predicted", "observed"]].round(2)
           n  predicted  observed
    bin
    1     38       0.84      0.50
    2    397       1.00      0.94
    """
    check_level(level)
    stated: Any = posteriors
    classes = None
    if positive is None or getattr(stated, "shape", ())[1:] not in ((), (1,)):
        matrix, classes = read_posteriors(posteriors, "posteriors", missing=True)
        chosen = matrix.argmax(axis=1) if positive is None else find_positive(positive, classes)
        stated = pd.Series(matrix[np.arange(len(matrix)), chosen], stated.index)
    values, truth, frequencies, _ = read_outcomes(
        "posteriors", stated, read_numbers, actual, weights
    )
    if classes is None:
        check_probabilities(values, "posteriors", missing=True)
        classes, chosen = truth.levels, find_positive(positive, truth.levels)
    if ((columns := classes.positions(truth.levels.labels)) < 0).all():
        raise DataError(
            f"posteriors ({show_all(classes.labels)}) and actual ({show_all(truth.levels.labels)}) "
            "have no class in common. Give both the same labels."
        )
    incomplete = np.isnan(values) | (truth.codes < 0)
    counted = ~incomplete if frequencies is None else ~incomplete & (frequencies > 0)
    points = Points(values.astype(np.float64, copy=False), frequencies)
    happened = columns.take(truth.codes, mode="clip") == chosen
    if not counted.all():
        points, happened = points[counted], happened[counted]
    if points.total() < 1 + 1e-9:
        raise DataError("Reliability needs two or more complete rows; weights are frequencies.")
    n, expected, found = _bin_totals(points, happened, _inner_edges(bins, points))
    _, lower, upper = of_share(found / n, n, level)
    table = {
        "n": n if (n % 1).any() else n.astype(np.int64),
        "predicted": expected / n,
        "observed": found / n,
        "lower": lower,
        "upper": upper,
    }
    warn_of_incomplete(incomplete)
    return Reliability(
        _table=pd.DataFrame(table, pd.RangeIndex(1, len(n) + 1, name="bin")),
        _positive=None if positive is None else classes.labels[chosen],
        _position=0 if positive is None else chosen,
    )


def _bin_totals(points: Points, happened: Mask, edges: Floats) -> Floats:
    """For each bin that has rows: their weight, and how many were expected and found."""
    size = len(edges) + 1

    def of_block(rows: slice) -> Floats:
        own, where = points[rows], interval_codes(points.values[rows], edges).astype(np.intp)
        stated = own.values if own.weights is None else own.values * own.weights
        outcomes = np.bincount(2 * where + happened[rows], own.weights, 2 * size).reshape(-1, 2)
        return np.array([outcomes.sum(axis=1), np.bincount(where, stated, size), outcomes[:, 1]])

    blocks = parallel.slices(len(points), max(parallel.BLOCK_CELLS // 2, size))
    sums = parallel.fold(of_block, blocks, len(points), lambda a, b: a + b)
    return sums[:, sums[0] > 0]


def _inner_edges(bins: int | Sequence[float], points: Points) -> Floats:
    if isinstance(bins, Integral) and int(bins) > 0:
        count = min(int(bins), int(points.total()))
        return np.array(points.quantiles(np.arange(1, count) / count))
    edges = np.asarray(bins)
    is_list = edges.ndim == 1 and len(edges) > 1 and edges.dtype.kind in "fiu"
    if not (is_list and edges[0] == 0 and edges[-1] == 1 and (np.diff(edges) > 0).all()):
        raise ValueError(f"bins is a count, or edges that rise from 0 to 1; not {show(bins)}.")
    return edges[1:-1].astype(np.float64)

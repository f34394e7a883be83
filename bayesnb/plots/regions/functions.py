"""`plot_regions` and `partimat`."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Integral
from typing import TYPE_CHECKING

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.listed import MethodLike, result_class
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.core.types import Column, FormulaOrX, Frame, Where
from bayesnb.fitting.labelled_rows import in_memory, labelled
from bayesnb.fitting.train import fit_spec, prepare
from bayesnb.plots import require_matplotlib
from bayesnb.plots.drawn_rows import as_drawn, rows_to_draw
from bayesnb.plots.regions.components import component_scene
from bayesnb.plots.regions.plane import Plane, choose_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MATRIX_PREDICTORS = 6
_MOST_CELLS = 2000


def plot_regions(
    fit: Fit,
    data: Frame,
    x: Hashable = None,
    y: Hashable = None,
    *,
    pca: bool = False,
    labels: Column | None = None,
    cells: int = 300,
    points: bool = True,
    rings: bool = True,
    legend: bool = True,
    ax: Where = None,
) -> Figure:
    """Draw a fit's decision regions, shaded by posterior, under the rows of `data`.

    Other predictors are marginalised out, so the regions, the rings around misclassified rows and
    the error rate all belong to the classifier that sees `x` and `y` alone. The caption adds the
    whole model's error rate. Terms that were weighed together have no margins, so there the others
    are held at typical values, and rings and error rate are the whole model's.

    Anything outside a family's support is left blank. A column of a few
    whole numbers, such as 0 and 1, has a cell for each.

    Parameters
    ----------
    fit : Fit
        From any classifier.
    data : frame, contingency table or matrix
        Training or test rows, with their classes. The fit's weights column counts, if it is
        there. At most 2,000 rows are drawn; the error rate is of all.
    x, y : label, optional
        A column, or a term such as ``"log(income)"`` or ``"Class:Sex"``; numbers or factors. By
        default the first two predictors.
    pca : bool
        Instead, slice the model along the first two principal components of the standardised
        numeric predictors in `data`. Rings and error rate are then the whole model's.
    labels : array-like, optional
        Each row's class, for a model fitted as ``x, y``.
    cells : int
        The number of grid cells along each axis.
    points : bool
        Whether to draw the rows.
    rings : bool
        Whether to ring those that are misclassified. Past 60, a sample that do not touch is.
    legend : bool
        Whether to draw the legend.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> fit = nb.naive_bayes("Species ~ .", iris)
    >>> figure = nb.plot_regions(fit, iris, x="Sepal.Length", y="Sepal.Width")
    >>> figure.axes[0].get_title("left")
    'Error rate 22.0% (33 of 150)'
    """
    require_matplotlib()
    from bayesnb.plots.regions.drawing import plot_scene
    from bayesnb.plots.regions.points import Overlay

    if not isinstance(fit, Fit):
        raise TypeError(f"Call plot_regions(fit, data); got a {type(fit).__name__} as fit.")
    if pca and not (x is None and y is None):
        raise ValueError("With pca=True the axes are principal components: leave out x and y.")
    _check_cells(cells)
    model, notes = fit._model, Notes()
    drawn = rows_to_draw(model, data, labels)
    if pca:
        scene = component_scene(model, drawn, cells, notes)
    else:
        plane = Plane(model, drawn, *choose_axes(model, x, y))
        others = plane.about_others(notes)
        scene = plane.scene(cells)
        scene = scene._replace(notes=others + scene.notes)
    notes.emit()
    return plot_scene(scene, Overlay(points, rings), legend, ax)


def partimat(
    formula: FormulaOrX,
    data: Frame,
    method: MethodLike = "naive_bayes",
    *,
    cells: int = 150,
    points: bool = True,
    rings: bool = True,
    ax: Where = None,
    **fit_options: object,
) -> Figure:
    """Draw the regions of the classifier fitted to each pair of predictors, as klaR does.

    Parameters
    ----------
    formula, data
        As for `naive_bayes`; the data must be in memory. The first six predictors are drawn.
    method : {"naive_bayes", "auto_bayes", "tan", "lda", "qda", "rda"}
        The classifier, or its name; "naiveBayes" is accepted too. klaR's default is "lda".
    cells : int
        The number of grid cells along each axis.
    points, rings : bool
        As for `plot_regions`. A panel draws at most 600 rows.
    ax : sequence of matplotlib.axes.Axes, optional
        One for each pair.
    **fit_options
        The classifier's other arguments, such as ``kernel=True``.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import bayesnb as nb
    >>> figure = nb.partimat("Species ~ . - Sepal.Width", nb.datasets.iris(), method="lda")
    >>> [ax.get_title("left") for ax in figure.axes]
    ['Error rate 3.3% (5 of 150)', 'Error rate 4.0% (6 of 150)', 'Error rate 4.0% (6 of 150)']
    """
    require_matplotlib()
    from bayesnb.plots.regions.drawing import plot_matrix
    from bayesnb.plots.regions.points import Overlay

    _check_cells(cells)
    notes = Notes()
    spec, source = prepare(result_class(method).method, formula, data, fit_options, notes)
    given = in_memory(source, "partimat")
    variables = spec.formula.variables
    if len(variables) < 2:
        raise DataError("partimat needs two predictors or more.")
    shown = variables[:_MATRIX_PREDICTORS]
    # A plain sum of terms has each pair's model as a margin. Anything else is refitted.
    is_sum = not (spec.method.learns(spec) or spec.method.terms(spec))
    whole = fit_spec(spec, source, notes) if is_sum else None
    scenes = []
    for pair in ((x, y) for i, y in enumerate(shown) for x in shown[:i]):
        model = whole or fit_spec(spec.only(pair), source, notes)
        drawn = as_drawn(model, labelled(model.spec, given))
        scenes.append(Plane(model, drawn, *pair).scene(cells))
    notes.emit()
    among = f" of the first {len(shown)} of {len(variables):,}" if variables != shown else " of"
    heading = f"{spec.method.name} on each pair{among} predictors, with training errors."
    return plot_matrix(scenes, Overlay(points, rings, len(scenes) > 1), len(shown) - 1, heading, ax)


def _check_cells(cells: object) -> None:
    if not isinstance(cells, Integral) or not 10 <= int(cells) <= _MOST_CELLS:
        raise ValueError(f"cells is a whole number from 10 to {_MOST_CELLS:,}, not {show(cells)}.")

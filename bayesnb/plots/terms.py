"""What a model has learned: each term's distribution in each class, and the priors."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.display.palette import look
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.model.model import Model
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas, abridged, class_key, describe, name_rows
from bayesnb.plots.panels import Painter

SHOWN_PANELS = 12
_SHOWN_CLASSES = 40

Panel = Callable[[Axes], None]


def plot_terms(model: Model, terms: Any, prior: bool, ax: Any) -> Figure:
    painter = Painter(model, prior)
    if model.recipe.options.method == "naive_bayes":
        names = _chosen(terms, list(model.terms))
        panels: Iterator[Panel] = (p for name in names for p in _panels(painter, model, name))
        total = sum(_count_panels(model.terms[name].estimate) for name in names)
    else:
        (estimate,) = model.estimates.values()
        assert isinstance(estimate, JointEstimate)
        columns = list(map(estimate.axis_names.index, _chosen(terms, estimate.axis_names)))
        panels, total = _joint_panels(painter, estimate, columns), _count_pairs(len(columns))
    shown = list(islice(panels, SHOWN_PANELS if terms is None else None))
    canvas = Canvas(ax, len(shown), (3.4, 2.7) if shown[1:] else (5, 3.5))
    for draw, own in zip(shown, canvas.axes, strict=True):
        draw(own)
    if total > len(shown):
        canvas.heading(f"The first {len(shown)} of {total:,} panels; choose others with terms=")
    many = len(painter.classes) > marks.FEW_CLASSES
    keys = [class_key(k, model.classes.index()[k], marker=many) for k in painter.classes.tolist()]
    canvas.legend(abridged(keys), model.recipe.design.response_name)
    return canvas.figure


def _chosen(terms: Any, known: Sequence[Hashable]) -> list[Hashable]:
    if terms is None:
        return list(known)
    is_one = not pd.api.types.is_list_like(terms) or (isinstance(terms, tuple) and terms in known)
    chosen = [terms] if is_one else list(terms)
    if not chosen:
        raise ValueError("terms is empty. Name a term or more, or leave it out.")
    for name in set(chosen).difference(known):
        raise DataError(f"The model has no term {show(name)}. It has {show_all(known)}.")
    return list(dict.fromkeys(chosen))


def _panels(painter: Painter, model: Model, name: Hashable) -> Iterator[Panel]:
    estimate = model.terms[name].estimate
    if isinstance(estimate, JointEstimate):
        yield from _joint_panels(painter, estimate, range(len(estimate.axis_names)))
    else:
        yield partial(painter.term, name, model.terms[name])


def _joint_panels(
    painter: Painter, estimate: JointEstimate, columns: Sequence[int]
) -> Iterator[Panel]:
    if len(columns) == 1:
        yield partial(painter.margin, estimate, columns[0])
    # In this order the first few panels are all the pairs of the first few columns.
    for i, second in enumerate(columns):
        yield from (partial(painter.pair, estimate, [first, second]) for first in columns[:i])


def _count_panels(estimate: object) -> int:
    return _count_pairs(len(estimate.axis_names)) if isinstance(estimate, JointEstimate) else 1


def _count_pairs(columns: int) -> int:
    return max(columns * (columns - 1) // 2, 1)


def plot_priors(apriori: pd.Series[float], counts: pd.Series[Any], ax: Any) -> Figure:
    shown = np.sort(np.argsort(-counts.to_numpy(), kind="stable")[:_SHOWN_CLASSES])
    canvas = Canvas(ax, 2, (3.6, 1.1 + 0.3 * len(shown)))
    colours = [look(k).colour for k in shown]
    panels = [(apriori, "Prior probability", "{:.3g}"), (counts, "Training count", "{:,.10g}")]
    for own, (values, label, style) in zip(canvas.axes, panels, strict=True):
        marks.labelled_bars(own, values.iloc[shown], colours, map(style.format, values.iloc[shown]))
        name_rows(own, list(values.index[shown]))
        describe(own, label, values.index.name if own is canvas.axes[0] else "")
    if len(shown) < len(counts):
        canvas.heading(f"The {len(shown)} largest of {len(counts):,} classes")
    return canvas.figure

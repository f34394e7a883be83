"""What a model has learned: each term's distribution in each class, and the priors."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.display.palette import look
from bayesnb.families.pictures import Normals, Picture
from bayesnb.model.model import Model
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas, abridged, class_key, describe, name_rows
from bayesnb.plots.panels import Painter

SHOWN_PANELS = 12
_SHOWN_CLASSES = 40


def plot_terms(model: Model, terms: Any, prior: bool, ax: Any) -> Figure:
    painter = Painter(model, prior)
    most, total = SHOWN_PANELS if terms is None else None, 0
    shown: list[Callable[[Axes], None]] = []
    for name, picture in _pictures(model, terms, most):
        total += picture.n_panels() if isinstance(picture, Normals) else 1
        shown += islice(painter.panels(name, picture), most)
    total += max(len(model.terms) - most, 0) if most else 0
    shown = shown[:most]
    canvas = Canvas(ax, len(shown), (3.4, 2.7) if shown[1:] else (5, 3.5))
    for draw, own in zip(shown, canvas.axes, strict=True):
        draw(own)
    if total > len(shown):
        canvas.heading(f"The first {len(shown)} of {total:,} panels; choose others with terms=")
    many = len(painter.classes) > marks.FEW_CLASSES
    keys = [class_key(k, model.classes.index()[k], marker=many) for k in painter.classes.tolist()]
    canvas.legend(abridged(keys), model.spec.formula.response_name)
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


def _pictures(model: Model, terms: Any, most: int | None) -> Iterator[tuple[Hashable, Picture]]:
    """Where one term spans all the columns, `terms` chooses among those."""
    if model.spec.method.terms(model.spec) is not None:
        (term,) = model.terms.values()
        if isinstance(whole := term.picture(), Normals):
            yield term.name, whole.only(list(map(whole.names.index, _chosen(terms, whole.names))))
            return
    for name in _chosen(terms, list(model.terms))[:most]:
        yield name, model.terms[name].picture()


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

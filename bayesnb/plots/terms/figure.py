"""Which terms `fit.plot` shows, and the figure around their panels."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.types import Column, Frame, Labels, Where
from bayesnb.families.pictures import Effects, Normals, Picture
from bayesnb.model.model import Model
from bayesnb.model.strength import is_weighted, strength, strengths
from bayesnb.model.term import FittedTerm
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.drawn_rows import rows_to_draw
from bayesnb.plots.terms.distributions import draw_distribution
from bayesnb.plots.terms.effects import draw_effects
from bayesnb.plots.terms.normals import draw_normals
from bayesnb.plots.terms.observed import Observed
from bayesnb.plots.terms.panel import Panel, Sheet

SHOWN_PANELS, _PAIRS_AMONG_OTHERS = 12, 3

Subject = tuple[FittedTerm, Picture]


def plot_terms(
    model: Model, terms: Labels, prior: bool, data: Frame | None, labels: Column | None, ax: Where
) -> Figure:
    if data is None and labels is not None:
        raise TypeError("labels are the classes of the rows in data=, which was not given.")
    observed = None if data is None else Observed(model, rows_to_draw(model, data, labels))
    subjects, heading = _strongest(model) if terms is None else _named(model, terms)
    has_rules = any(isinstance(x, Effects) and x.has_rules(term.columns) for term, x in subjects)
    size = (
        ((3, 2.3) if has_rules else (2.6, 1.8))
        if subjects[1:]
        else (4.4 + has_rules, 3 + has_rules)
    )
    canvas = Canvas(ax, len(subjects), size)
    sheet = Sheet(model, prior, observed, titled=len(subjects) > 1, can_grow=canvas.is_ours)
    for own, (term, picture) in zip(canvas.axes, subjects, strict=True):
        panel = Panel(sheet, own, term)
        if isinstance(picture, Effects):
            draw_effects(panel, picture)
        elif isinstance(picture, Normals):
            draw_normals(panel, picture)
        else:
            draw_distribution(panel, picture)
    if heading:
        canvas.heading(heading)
    if keys := sheet.keys():
        canvas.legend(keys, model.spec.formula.response_name if sheet.coloured else "")
    return canvas.finished()


def _strongest(model: Model) -> tuple[list[Subject], str]:
    """The panels that are drawn unasked, and a heading if those are not all."""
    names, total = list(model.terms), len(model.terms)
    if not names:
        raise DataError("The model has no terms to draw. Its priors are in plot_priors().")
    if total == 1:
        return _in_full(model.terms[names[0]], model)
    if total > SHOWN_PANELS or is_weighted(model):
        names = list(strengths(model))
        names = [x for x in names if model.terms[x].weight][:SHOWN_PANELS] or names[:1]
    subjects: list[Subject] = []
    for place, term in enumerate(model.terms[name] for name in names):
        picture, room = term.picture(), SHOWN_PANELS - len(subjects) - len(names[place + 1 :])
        if isinstance(picture, Normals) and picture.n_panels() > min(room, _PAIRS_AMONG_OTHERS):
            subjects.append((term, _strongest_axes_first(picture, model)))
        else:
            subjects += _panels(term, picture)
    return subjects, f"The strongest {len(names)} of {total:,} terms" * (len(names) < total)


def _in_full(term: FittedTerm, model: Model) -> tuple[list[Subject], str]:
    picture = term.picture()
    if not isinstance(picture, Normals) or picture.n_panels() <= SHOWN_PANELS:
        return list(_panels(term, picture)), ""
    pairs = islice(_panels(term, _strongest_axes_first(picture, model)), SHOWN_PANELS)
    return list(pairs), f"{SHOWN_PANELS} pairs of the strongest columns"


def _strongest_axes_first(normals: Normals, model: Model) -> Normals:
    axes = range(len(normals.names))
    return normals.only(sorted(axes, key=lambda j: -strength(normals.only([j]), model.priors)))


def _named(model: Model, terms: Labels) -> tuple[list[Subject], str]:
    """Where one term spans all the columns, `terms` chooses among those."""
    if model.spec.method.terms(model.spec) is not None:
        (term,) = model.terms.values()
        wanted = _listed(terms, term.columns)
        if isinstance(whole := term.estimate.picture_with(term.position, wanted), Normals):
            axes = list(map(whole.names.index, _chosen(wanted, whole.names)))
            return list(_panels(term, whole.only(axes))), ""
    each = [_in_full(model.terms[name], model) for name in _chosen(terms, list(model.terms))]
    return [x for subjects, _ in each for x in subjects], ". ".join(x for _, x in each if x)


def _listed(terms: Any, known: Sequence[Hashable]) -> list[Hashable]:
    is_one = not pd.api.types.is_list_like(terms) or (isinstance(terms, tuple) and terms in known)
    if isinstance(terms, pd.DataFrame):
        raise TypeError("plot takes the names of terms first. Pass the rows as data=.")
    return [terms] if is_one else list(terms)


def _chosen(terms: Labels, known: Sequence[Hashable]) -> list[Hashable]:
    chosen = _listed(terms, known)
    if not chosen:
        raise ValueError("terms is empty. Name a term or more, or leave it out.")
    for name in set(chosen).difference(known):
        raise DataError(f"The model has no term {show(name)}. It has {show_all(known)}.")
    return list(dict.fromkeys(chosen))


def _panels(term: FittedTerm, picture: Picture) -> Iterator[Subject]:
    if not isinstance(picture, Normals) or len(picture.names) == 1:
        yield term, picture
        return
    # In this order the first few panels are all the pairs of the first few columns.
    for j in range(len(picture.names)):
        yield from ((term, picture.only([i, j])) for i in range(j))

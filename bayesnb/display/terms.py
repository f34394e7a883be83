"""Which of a model's tables are shown, alike in text, in HTML and in a summary."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.display import text
from bayesnb.families.pictures import Bars, Effects, Normals, Picture, Steps
from bayesnb.model.model import Model
from bayesnb.model.strength import cell_strengths, is_weighted, strengths
from bayesnb.model.term import FittedTerm

_SHOWN_TABLES, _RANKED_TERMS, _SHOWN_RULES, _SHOWN_CELLS = 10, 20, 5, 8


class Section(NamedTuple):
    title: str
    frame: pd.DataFrame
    decimals: int = 6


class Listing(NamedTuple):
    """`ranking` is of a model that weighs its terms; `rest` says what `tables` leaves out."""

    ranking: list[Section]
    tables: list[Section]
    rest: str


def list_terms(model: Model) -> Listing:
    names, ranking = list(model.terms), []
    if is_weighted(model):
        found = {name: x for name, x in strengths(model).items() if model.terms[name].weight}
        names, ranking = list(found), [_ranking(model, found)] if found else []
    tables = [_table(model.terms[name], model) for name in names[:_SHOWN_TABLES]]
    hidden = len(model.terms) - len(tables)
    return Listing(ranking, tables, f"{hidden:,} more term{'s' * (hidden > 1)}" * bool(hidden))


def _ranking(model: Model, found: dict[Hashable, float]) -> Section:
    terms = [model.terms[name] for name in list(found)[:_RANKED_TERMS]]
    frame = pd.DataFrame(
        [(term.family.name, term.weight, found[term.name]) for term in terms],
        pd.Index([term.name for term in terms], tupleize_cols=False),
        ["family", "weight", "strength"],
    )
    rest = [(len(found) - len(terms), "weaker"), (len(model.terms) - len(found), "of weight 0")]
    omitted = " and ".join(f"{count:,} {kind}" for count, kind in rest if count)
    return Section(
        "Terms, strongest first" + f" (not listed: {omitted})" * bool(omitted), frame.round(4), 4
    )


def _table(term: FittedTerm, model: Model) -> Section:
    frame, about = text.as_frame(term.table()), [term.family.name]
    about[0] += f", given {', '.join(map(text.label_text, term.given))}" * bool(term.given)
    # Only a model that chose its own cells can have tables of evidence.
    is_chosen = model.spec.structure is not None and not term.given
    picture = term.picture() if is_chosen or frame.shape[1] > text.WHOLE_SIDE else None
    holds_evidence = is_chosen and isinstance(picture, Effects)
    if not term.given and (excerpt := _excerpt(term, picture, frame.shape[1], model.priors)):
        shown, how = excerpt
        frame, about = frame.iloc[:, shown], [*about, how]
    title = f"{text.label_text(term.name, 64)} ({'; '.join(about)})"
    return Section(title, frame, 2 if holds_evidence else 6)


def _excerpt(
    term: FittedTerm, picture: Picture, total: int, priors: Floats
) -> tuple[Ints, str] | None:
    """Which of a long table's `total` columns to show, and how to say so."""

    def strongest(count: int, noun: str) -> tuple[Ints, str]:
        shown = np.argsort(-cell_strengths(picture, priors), kind="stable")[:count]
        return shown, f"the {len(shown)} of {total:,} {noun} that best separate the classes"

    def spaced(count: int, noun: str, extra: int = 0) -> tuple[Ints, str]:
        places = np.linspace(0, total - 1 - extra, count).round().astype(int)
        return np.append(
            places, np.arange(total - extra, total)
        ), f"{count} of {total - extra:,} {noun}"

    if isinstance(picture, Effects):
        side, *others = picture.sides
        if picture.has_rules(term.columns) and total > _SHOWN_RULES:
            return strongest(_SHOWN_RULES, "rules")
        if others and total > text.CORNER_ROWS:
            return strongest(_SHOWN_CELLS, "cells")
        if side.edges is not None and not others and total > _SHOWN_CELLS + 2:
            return spaced(_SHOWN_CELLS, "bins", total + 1 - len(side.edges))
        noun, is_ordered = "levels", side.ordered
    elif isinstance(picture, Normals) and total > text.CORNER_ROWS:
        return np.arange(_SHOWN_CELLS), f"{_SHOWN_CELLS} of {total:,} parameters"
    elif isinstance(picture, Bars | Steps):
        noun, is_ordered = (
            (picture.noun, picture.ordered) if isinstance(picture, Bars) else ("bins", True)
        )
    else:
        return None
    choose = spaced if is_ordered else strongest
    return choose(text.CORNER_ROWS, noun) if total > text.WHOLE_SIDE else None

"""Which of a model's tables are shown, alike in text, in HTML and in a summary."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnb.display import text
from bayesnb.families.pictures import Bars, Effects, Steps
from bayesnb.model.model import Model
from bayesnb.model.strength import cell_strengths, is_weighted, strengths
from bayesnb.model.term import FittedTerm

_SHOWN_TABLES, _RANKED_TERMS, _SHOWN_RULES = 10, 30, 8


class Section(NamedTuple):
    title: str
    frame: pd.DataFrame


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
    return Section("Terms, strongest first" + f" (not listed: {omitted})" * bool(omitted), frame)


def _table(term: FittedTerm, model: Model) -> Section:
    frame, about = text.as_frame(term.table()), term.family.name
    about += f", given {', '.join(map(text.label_text, term.given))}" * bool(term.given)
    total = frame.shape[1]
    picture = term.picture() if total > _SHOWN_RULES else None
    side = picture.sides[0] if isinstance(picture, Effects) and not picture.sides[1:] else None
    if total <= text.WHOLE_SIDE and not (side and side.is_wordy):
        picture = side = None
    if side:
        noun = "rules" if side.is_wordy else "levels" if side.edges is None else "bins"
        is_ordered = side.ordered or side.edges is not None
    elif isinstance(picture, Bars):
        noun, is_ordered = picture.noun, picture.ordered
    elif isinstance(picture, Steps):
        noun, is_ordered = "bins", True
    else:
        return Section(f"{text.label_text(term.name, 64)} ({about})", frame)
    count = _SHOWN_RULES if noun == "rules" else text.CORNER_ROWS
    if is_ordered:
        shown = np.linspace(0, total - 1, count).round().astype(int)
        about += f"; {count} of {total:,} {noun}, evenly spaced"
    else:
        shown = np.argsort(-cell_strengths(picture, model.priors), kind="stable")[:count]
        about += f"; the {count} of {total:,} {noun} that best separate the classes"
    return Section(f"{text.label_text(term.name, 64)} ({about})", frame.iloc[:, shown])

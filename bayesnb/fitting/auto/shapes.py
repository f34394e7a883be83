"""Candidates for the shape of one predictor's evidence."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.counted import class_shares
from bayesnb.families.adaptive.shapes import curve, levels
from bayesnb.families.adaptive.smoothing import Piece, PieceKind, line, presence, shrunken
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate
from bayesnb.fitting.auto.predictors import Predictor
from bayesnb.model.term import Term

_PULLS = (1.0, 4.0, 16.0, 64.0, 256.0)
# The widths, then the pulls, to choose among.
_CHOICES: dict[PieceKind, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "missing": ((0.0,), _PULLS),
    "cells": ((0.0,), _PULLS),
    "ranks": ((0.02, 0.04, 0.08, 0.16, 0.3), (1.0, 8.0, 64.0)),
    "neighbours": ((0.3, 1.0, 2.0), (1.0, 8.0)),
}


def own_term(predictor: Predictor, unit: float) -> Term:
    """As yet without pieces."""
    name = predictor.name
    if predictor.levels is not None:
        return Term(name, (name,), levels(unit=unit))
    cells, centres = Cells(tuple(predictor.edges.tolist())), tuple(predictor.centres.tolist())
    return Term(name, (name,), curve(cells, centres, unit=unit))


def shape_candidates(cases: Cases, predictor: Predictor, term: Term) -> Iterator[Candidate]:
    codes, counts = predictor.codes, predictor.counts[:, :-1]

    def best(kind: PieceKind, cells: Ints, counts: Floats, removed: Floats) -> Candidate:
        """The smoothing under which this predictor alone best predicts each row left out."""
        widths, pulls = _CHOICES[kind]
        own, other = shrunken(counts, removed, kind, widths, pulls)
        fits = counts * np.log(own / (other.sum(axis=2, keepdims=True) - other + own))
        i, j = divmod(int(fits.sum(axis=(2, 3)).argmax()), len(widths))
        logs = np.log(np.array([own[i, j], other[i, j]]) / class_shares(counts))
        return Candidate((term,), cases.held_out(cells, *logs), Piece(kind, widths[j], pulls[i]))

    if predictor.missing_matters:
        cells = (codes == counts.shape[1]).astype(np.int8)
        both = presence(counts, predictor.counts[:, -1])
        yield best("missing", cells, both, cases.removed(cells, both))
    if predictor.n_values < 2:
        return
    removed = cases.removed(codes, predictor.counts)[:, :-1]
    if predictor.n_values == 2 or not predictor.is_ordered:
        yield best("cells", codes, counts, removed)
        return
    yield best("ranks", codes, counts, removed)
    yield best("neighbours", codes, counts, removed)
    straight = cases.held_out(codes, *line(counts, removed, predictor.centres))
    yield Candidate((term,), straight, Piece("line"))

"""The keys of `auto_bayes`'s families in the model file."""

from __future__ import annotations

from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.density import Scale, density
from bayesnb.families.adaptive.pair import pair
from bayesnb.families.adaptive.shapes import Partial, curve, levels
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.families.adaptive.tree import Split, tree
from bayesnb.storage.codecs import (
    AMOUNT,
    COUNT,
    FLAG,
    LABEL,
    NUMBER,
    Record,
    list_of,
    one_of,
    optional,
)

_PIECE_KINDS = "missing", "cells", "ranks", "neighbours", "line", "quadratic"
_NUMBERS, _LABELS = list_of(NUMBER), list_of(LABEL)
_CELLS = Record(Cells, edges=_NUMBERS, labels=_LABELS, missing=FLAG)
_PIECE = Record(Piece, kind=one_of(*_PIECE_KINDS), width=AMOUNT, pull=AMOUNT, share=AMOUNT)
_SCALE = Record(Scale, knots=_NUMBERS, scores=_NUMBERS, filled=FLAG)
_SPLIT = Record(Split, node=COUNT, column=COUNT, low=COUNT, high=COUNT)
_PIECES = list_of(_PIECE)
_PARTIAL = Record(Partial, classes=_LABELS, labels=_LABELS, values=list_of(_NUMBERS))

ADAPTIVE_FAMILIES = {
    "curve": Record(
        curve,
        cells=_CELLS,
        centres=_NUMBERS,
        pieces=_PIECES,
        partial=optional(_PARTIAL),
        unit=AMOUNT,
    ),
    "density": Record(density, scales=list_of(_SCALE), ranked=FLAG, pieces=_PIECES, unit=AMOUNT),
    "levels": Record(levels, pieces=_PIECES, partial=optional(_PARTIAL), unit=AMOUNT),
    "pair": Record(pair, first=_CELLS, second=_CELLS, pull=AMOUNT, unit=AMOUNT),
    "tree": Record(tree, cells=list_of(_CELLS), splits=list_of(_SPLIT), unit=AMOUNT),
}

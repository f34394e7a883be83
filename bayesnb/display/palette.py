"""How each class is drawn. It depends on the class's place in the level order, and nothing else."""

from __future__ import annotations

from typing import NamedTuple

# Okabe and Ito's colours for colour-blind readers, then mostly Paul Tol's. Black and the palest
# yellows are left out, as they vanish on one background or the other.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#DDCC77", "#882255", "#999933"),
    *("#44AA99", "#EE3377", "#117733", "#AA4499", "#8C510A"),
    *("#AAAAEE", "#CC3311", "#99DD55", "#FFAABB", "#225566"),
)
NEUTRAL = "#808080"
# Past this many classes, colour alone no longer tells them apart.
DISTINCT_COLOURS = 10
# Nine markers and twenty colours pair up in 180 ways before they repeat.
_MARKERS = "os^Dv<p>h"
_DASHES = ("-", "--", ":", "-.")


class Look(NamedTuple):
    colour: str
    marker: str
    dashes: str


def look(position: int) -> Look:
    """Markers and dashes tell apart classes of like colours. -1 is an unknown class."""
    if position < 0:
        return Look(NEUTRAL, "*", "-")
    dashes = _DASHES[position // DISTINCT_COLOURS % len(_DASHES)]
    return Look(COLOURS[position % len(COLOURS)], _MARKERS[position % len(_MARKERS)], dashes)

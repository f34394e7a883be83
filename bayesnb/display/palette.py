"""How each class is drawn. It depends on the class's place in the level order, and nothing else."""

from __future__ import annotations

from typing import NamedTuple

# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's. Black and the palest
# yellows are left out, as they vanish on one background or the other.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#DDCC77", "#882255", "#999933"),
)
NEUTRAL = "#808080"
# Nine markers and ten colours pair up in 90 ways before they repeat.
_MARKERS = "os^Dv<p>h"
_DASHES = ("-", "--", ":", "-.")


class Look(NamedTuple):
    colour: str
    marker: str
    dashes: str


def look(position: int) -> Look:
    """Once the colours run out, markers and dashes tell classes apart. -1 is an unknown class."""
    if position < 0:
        return Look(NEUTRAL, "*", "-")
    turn, place = divmod(position, len(COLOURS))
    return Look(COLOURS[place], _MARKERS[position % len(_MARKERS)], _DASHES[turn % len(_DASHES)])

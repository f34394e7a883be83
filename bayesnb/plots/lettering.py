"""Writing on a panel: labels stay plain text, and are made to fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, cast

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.typing import ColorType

# Without these, a label with two dollar signs is typeset as mathematics.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
# Letters are drawn on whole pixels, which widens them.
_HINTING = 1.06
# Where a line may end, from best to worst.
_BREAKS = "(?<= )", "(?<=[:,/])", "(?<=[-_.])", ""


def ink() -> ColorType:
    """The current style's colour for text, which shows on its background."""
    return cast(ColorType, rcParams["text.color"])


def brief(label: object, limit: int = 32) -> str:
    """One line; a long label keeps both its ends, as either may be what tells it apart."""
    text, end = " ".join(str(label).splitlines()), min(10, limit // 3)
    return text if len(text) <= limit else f"{text[: limit - end - 1]}…{text[-end:]}"


def width_of(text: str, font: FontProperties) -> float:
    """In points."""
    return sum(_letter_width(letter, font) for letter in text) * _HINTING


@lru_cache(4096)
def _letter_width(letter: str, font: FontProperties) -> float:
    # Between two others, a letter is as wide as the room that it takes.
    widths = (
        text_to_path.get_text_width_height_descent(x, font, False) for x in (f"|{letter}|", "||")
    )
    return float(next(widths)[0] - next(widths)[0])


def size_of(ax: Axes) -> tuple[float, float]:
    """The plotting area's width and height, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def wrapped(text: str, room: float, font: FontProperties) -> str:
    """In lines no wider than `room` points."""
    lines = [""]
    for piece in _pieces(text, room, font, _BREAKS):
        if lines[-1] and width_of((lines[-1] + piece).rstrip(), font) > room:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))


def _pieces(text: str, room: float, font: FontProperties, breaks: Sequence[str]) -> Iterator[str]:
    for piece in re.split(breaks[0], text):
        if breaks[1:] and width_of(piece.rstrip(), font) > room:
            yield from _pieces(piece, room, font, breaks[1:])
        else:
            yield piece


def describe(ax: Axes, x: object = "", y: object = "", title: str = "", **font: Any) -> None:
    """Label the axes and the panel. No layout makes room for a long line, so those are wrapped."""
    width, height = size_of(ax)
    for axis, label, room in ((ax.xaxis, x, width), (ax.yaxis, y, height)):
        text = wrapped(brief(label, 64), room, axis.label.get_fontproperties().copy())
        axis.set_label_text(text, **PLAIN)
    face = FontProperties(**{"size": "medium", **font})
    ax.set_title(wrapped(title, width, face), loc="left", fontproperties=face, **PLAIN)


def subtitle(ax: Axes, text: str) -> None:
    """Small print between the panel and its title."""
    font = FontProperties(size="small")
    text = wrapped(text, size_of(ax)[0], font)
    ax.annotate(
        text, (0, 1), (0, 3), "axes fraction", "offset points", font=font, va="bottom", **PLAIN
    )
    pad = 7 + 1.2 * font.get_size_in_points() * len(text.splitlines())
    ax.set_title(ax.get_title("left"), {}, "left", pad, size="medium", weight="bold")


def caption(ax: Axes, text: str) -> None:
    """Small print under the x label, for a panel that has no other below it."""
    ax.annotate(
        wrapped(text, size_of(ax)[0], FontProperties(size="small")),
        (0, 0),
        (0, -6),
        xycoords=("axes fraction", ax.xaxis.label),
        textcoords="offset points",
        va="top",
        fontsize="small",
        **PLAIN,
    )

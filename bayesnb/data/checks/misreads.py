"""Numbers and dates that were read as text, and messages that say how to read them again."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.core.levels import Levels, text_of

# Text with fewer values than this is not taken for numbers, dates or prose.
MANY_VALUES = 10
# The share of other text that may be among numbers or dates; a tenth, despite rounding.
_SPARED = 0.1 + 1e-9
_MARKS_LISTED = 6
# Digits with any grouping and decimal marks, and a currency or percent sign.
_NUMBER = re.compile(
    r"\s*['(]?[-+\u2212]?[$\u20ac\u00a3]?\s?[-+\u2212]?[.,]?[0-9][0-9.,'\u2019\s]*"
    r"([eE][-+]?\d+)?[%$\u20ac\u00a3)]?\s*|\s*[-+]?(?i:inf)\s*"
)
# A date in three parts, a time of day or a duration, as CSV files hold them.
_DATE = re.compile(
    r"\s*(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])(\d\d?|[A-Za-z]{3})\3(\d\d){1,2}|\d+ days?)?"
    r"([ T]?\d\d?:\d\d[\d:.+\-Z AMP]*)?(?<=[\dsyZM])\s*"
)
# A measurement beyond what the instrument can tell.
_BOUND = re.compile(r"\s*[<>\u2264\u2265]=?\s*[-+]?[\d.,]+\s*")
_MISSING_MARK = re.compile(r"[\s?.*#\-\u2013\u2014]*(?i:na|n/a|n\.a\.|nan|null|missing)?\s*")


def text_among_numbers(labels: Iterable[Hashable]) -> str:
    """The end of a sentence: which of `labels` are not numbers, and what to do about them."""
    every = list(labels)
    text = [label for label in every if not isinstance(label, int | float)]
    odd = [label for label in text if not _is_float(label)]
    words = [label for label in odd if not _NUMBER.fullmatch(text_of(label))]
    found = f"it has text such as {show_all(dict.fromkeys(words + odd or text), 5)}"
    if len(words) == len(every) and not all(_MISSING_MARK.fullmatch(text_of(x)) for x in words):
        is_prose = are_phrases(words) and max(len(text_of(x).split()) for x in words) > 3
        return f"{found}, and no number." + is_prose * " In a formula, words() counts its words."
    remedies = []
    if len(words) < len(odd):
        remedies.append(
            "read the file with decimal=',' or thousands=, whichever it uses, and strip signs "
            "such as % or $"
        )
    if len(words) > _MARKS_LISTED or any(isinstance(x, bytes) for x in words):
        remedies.append("pd.to_numeric(..., errors='coerce') makes all the text missing")
    elif words:
        remedies.append(f"read the file with na_values={words!r} if those are missing")
    if any(_BOUND.fullmatch(text_of(x)) for x in words):
        remedies.append("a limit says more than a gap, so better replace it with a number")
    advice = "; ".join(remedies) or (
        "convert it with pd.to_numeric, or read the file with skiprows= if it has a row of units"
    )
    return f"{found}: {advice}."


def are_phrases(labels: Sequence[Hashable]) -> bool:
    return 4 * sum(" " in text_of(label).strip() for label in labels) > len(labels)


def _is_float(label: Hashable) -> bool:
    try:
        float(text_of(label))
    except ValueError:
        return False
    # Python reads more than pandas does.
    return text_of(label).isascii() and "_" not in text_of(label)


def _is_mostly(pattern: re.Pattern[str], levels: Levels, counts: Floats) -> bool:
    """Whether text has many values, and nearly all of them, or of its cells, match `pattern`."""
    if levels.origin != "text" or len(levels) < MANY_VALUES:
        return False
    values = cells = other_values = other_cells = 0.0
    too_many_values, too_many_cells = _SPARED * len(levels), _SPARED * float(counts.sum())
    for text, count in zip(map(text_of, levels.labels), counts.tolist(), strict=True):
        if pattern.fullmatch(text):
            values, cells = values + 1, cells + count
        elif not (_MISSING_MARK.fullmatch(text) or _BOUND.fullmatch(text)):
            other_values, other_cells = other_values + 1, other_cells + count
            if other_values > too_many_values and other_cells > too_many_cells:
                return False
    return values >= MANY_VALUES / 2 and (
        other_values <= _SPARED * (values + other_values)
        or other_cells <= _SPARED * (cells + other_cells)
    )


def refuse_dates_as_text(name: Hashable, levels: Levels, counts: Floats, by_formula: bool) -> None:
    if _is_mostly(_DATE, levels, counts):
        raise DataError(
            f"Column {show(name)} holds dates or times, such as {show_all(levels.labels, 2)}. "
            "Leave it out, or turn them into a number (days since a start) or a factor (the "
            f"weekday). If each is a level, {declaring(name, by_formula)}."
        )


def refuse_numbers_as_text(
    name: Hashable, levels: Levels, counts: Floats, by_formula: bool, notes: Notes | None = None
) -> None:
    """Bare digits may be codes. With `notes`, the column was chosen, and they are taken so."""
    if not _is_mostly(_NUMBER, levels, counts):
        return
    text = list(map(text_of, levels.labels))
    are_digits = all(map(str.isdigit, text))
    # Nobody pads a measurement with zeros, as ZIP codes are.
    if are_digits and any(x[0] == "0" and x[1:] for x in text):
        return
    if not (are_digits and notes):
        raise DataError(
            f"Column {show(name)} looks like numbers, but {text_among_numbers(levels.labels)} "
            f"If they are codes, {declaring(name, by_formula)}."
        )
    notes.add(
        "These columns hold digits as text, and each value was taken as a level: {}. Convert "
        "numbers with pd.to_numeric, and make codes a Categorical.",
        show(name),
    )


def declaring(name: Hashable, by_formula: bool, is_response: bool = False) -> str:
    """How to say that a column's values are labels as they stand, in the form of call made."""
    if not by_formula:
        return f"make {'the response' if is_response else 'that column'} a Categorical"
    term = f"factor({quoted(name)})"
    return f"write {term}" + ("" if is_response else f", or after '.', - {quoted(name)} + {term}")


def quoted(name: Hashable) -> str:
    """A column's name as a formula spells it."""
    text = str(name)
    if re.fullmatch(r"[^\W\d][\w.]*", text):
        return text
    return "`" + text.replace("\\", "\\\\").replace("`", "\\`") + "`"

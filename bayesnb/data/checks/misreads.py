"""Numbers and dates that were read as text, and messages that say how to read them again."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import Levels

_MANY_VALUES = 10
_MOSTLY = 0.9
# Digits with any grouping and decimal marks, and a currency or percent sign.
_NUMBER = re.compile(
    r"\s*['(]?[-+\u2212]?[$\u20ac\u00a3]?\s?[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*"
    r"([eE][-+]?\d+)?[%$\u20ac\u00a3)]?\s*|\s*[-+]?(?i:inf)\s*"
)
# A date in three parts, a time of day or a duration, as CSV files hold them.
_DATE = re.compile(
    r"\s*(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])(\d\d?|[A-Za-z]{3})\3(\d\d){1,2}|\d+ days?)?"
    r"([ T]?\d\d?:\d\d[\d:.+\-Z AMP]*)?(?<=[\dsyZM])\s*"
)
_MISSING_MARK = re.compile(r"[\s?.*#\-\u2013\u2014]*(?i:na|n/a|n\.a\.|nan|null|missing)?\s*")


def text_among_numbers(labels: Iterable[Hashable]) -> str:
    """The end of a sentence: which of `labels` are not numbers, and what to do about them."""
    text = [label for label in labels if not isinstance(label, int | float)]
    odd = [label for label in text if not _is_float(label)]
    words = [label for label in odd if not _NUMBER.fullmatch(str(label))]
    remedies = []
    if len(words) < len(odd):
        remedies.append(
            "read the file with decimal=',' or thousands=, whichever it uses, and strip signs "
            "such as % or $"
        )
    if words:
        remedies.append(f"read the file with na_values=[{show_all(words, 4)}] if those are missing")
    advice = "; ".join(remedies) or (
        "convert it with pd.to_numeric, or read the file with skiprows= if it has a row of units"
    )
    examples = words + odd or text
    return f"it has text such as {show_all(dict.fromkeys(examples), 5)}: {advice}."


def _is_float(label: Hashable) -> bool:
    try:
        float(str(label))
    except ValueError:
        return False
    return True


def _is_mostly(pattern: re.Pattern[str], levels: Levels, counts: Floats) -> bool:
    """Whether a text column has many values, and nearly all its cells match `pattern`."""
    if levels.origin != "text" or len(levels) < _MANY_VALUES:
        return False
    matching = other = 0.0
    hopeless = (1 - _MOSTLY) * counts.sum() * (1 + 1e-9)
    for label, count in zip(levels.labels, counts.tolist(), strict=True):
        if pattern.fullmatch(str(label)):
            matching += count
        elif not _MISSING_MARK.fullmatch(str(label)):
            other += count
            if other > hopeless:
                return False
    return matching >= _MOSTLY * (matching + other) * (1 - 1e-9) > 0


def refuse_dates_as_text(name: Hashable, levels: Levels, counts: Floats) -> None:
    if _is_mostly(_DATE, levels, counts):
        raise DataError(
            f"Column {show(name)} holds dates or times, such as {show_all(levels.labels, 2)}. "
            "Leave it out, turn them into a number (days since a start) or a factor (the weekday), "
            f"or write factor({quoted(name)}) to make each a level."
        )


def refuse_numbers_as_text(name: Hashable, levels: Levels, counts: Floats) -> None:
    if _is_mostly(_NUMBER, levels, counts):
        raise DataError(
            f"Column {show(name)} looks like numbers, but {text_among_numbers(levels.labels)} "
            f"If they are codes, write factor({quoted(name)}) or make the column categorical."
        )


def quoted(name: Hashable) -> str:
    """A column's name as a formula spells it."""
    text = str(name)
    if re.fullmatch(r"[^\W\d][\w.]*", text):
        return text
    return "`" + text.replace("\\", "\\\\").replace("`", "\\`") + "`"

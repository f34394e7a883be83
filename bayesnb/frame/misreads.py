"""Signs that a file was read wrongly, and messages that say how to read it again."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

from bayesnb.arrays import Floats, where
from bayesnb.errors import DataError, Notes, listing, show, show_all
from bayesnb.levels import Levels, near_match, plain_form

_MANY_VALUES = 10
_MOSTLY = 0.9
_LONE_CLASSES_CHECKED = 100
# Digits with any grouping and decimal marks, and a currency or percent sign.
_NUMBER = re.compile(
    r"\s*['(]?[-+\u2212]?[$\u20ac\u00a3]?\s?[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*"
    r"([eE][-+]?\d+)?[%$\u20ac\u00a3)]?\s*|\s*[-+]?(?i:inf)\s*"
)
_MISSING_MARK = re.compile(r"[\s?.*#\-\u2013\u2014]*(?i:na|n/a|n\.a\.|nan|null|missing)?\s*")
_WORD = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?")
_SEPARATORS = ";\t|, "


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


def refuse_numbers_as_text(name: Hashable, levels: Levels, counts: Floats) -> None:
    """Refuse a text column of many values that nearly all read as numbers."""
    if levels.origin != "text" or len(levels) < _MANY_VALUES:
        return
    numeric = other = 0.0
    hopeless = (1 - _MOSTLY) * counts.sum() * (1 + 1e-9)
    for label, count in zip(levels.labels, counts.tolist(), strict=True):
        if _NUMBER.fullmatch(str(label)):
            numeric += count
        elif not _MISSING_MARK.fullmatch(str(label)):
            other += count
            if other > hopeless:
                return
    if numeric >= _MOSTLY * (numeric + other) * (1 - 1e-9) > 0:
        raise DataError(
            f"Column {show(name)} looks like numbers, but {text_among_numbers(levels.labels)} "
            f"If they are codes, write factor({quoted(name)}) or make the column categorical."
        )


def check_response_spellings(name: Hashable, levels: Levels) -> None:
    if variants := _spelling_variants(levels):
        raise DataError(
            f"Labels of {show(name)} differ only by case, spaces or stray marks: "
            f"{listing(variants)}. Clean them, for example with .str.strip().str.lower(), or "
            f"write factor({quoted(name)}) if they really differ."
        )


def note_predictor_spellings(name: Hashable, levels: Levels, notes: Notes) -> None:
    notes.add(
        "Levels that differ only by case, spaces or stray marks were kept apart: {}. Clean them, "
        "for example with .str.strip().str.lower(), or use factor() if they really differ.",
        *(f"{variants} in {show(name)}" for variants in _spelling_variants(levels)),
    )


def _spelling_variants(levels: Levels) -> list[str]:
    if levels.origin != "text":
        return []
    spellings: dict[str, list[Hashable]] = {}
    for label in levels.labels:
        # Case means something in short codes such as genotypes.
        is_word = _WORD.search(str(label))
        key = plain_form(label).removesuffix(".") if is_word else str(label).strip()
        spellings.setdefault(key, []).append(label)
    return [_told_apart(alike) for alike in spellings.values() if len(alike) > 1]


def _told_apart(labels: list[Hashable]) -> str:
    """An accent may be part of its letter or follow it, and the two print the same."""
    printed = {unicodedata.normalize("NFC", str(label)) for label in labels}
    return " and ".join(map(show if len(printed) == len(labels) else ascii, labels))


def check_lone_classes(name: Hashable, levels: Levels, rows: Floats, notes: Notes) -> None:
    """A class of one row among many may be a spreadsheet's total, or a slip in another's label."""
    if levels.origin != "text" or rows.max(initial=0) < _MANY_VALUES:
        return
    common = [levels.labels[k] for k in where(rows >= _MANY_VALUES)]
    words = {plain_form(label): label for label in common if _WORD.search(str(label))}
    for label in (levels.labels[k] for k in where(rows == 1)[:_LONE_CLASSES_CHECKED]):
        plain = plain_form(label)
        if _TOTAL.fullmatch(plain):
            raise DataError(
                f"One row has {show(label)} for {show(name)}, like a row of totals. Drop it, or "
                f"write factor({quoted(name)}) if it is a class."
            )
        notes.add(
            "Classes of one row may be slips in other labels: {}. Clean them if so.",
            *(f"{show(label)} for {show(own)}" for word, own in words.items() if word in plain),
        )


def refuse_repeated_header(columns: Iterable[tuple[Hashable, Levels]]) -> None:
    """Files joined end to end leave each column's name among its values."""
    named = list(columns)
    if named[1:] and all(x.origin == "text" and name in x.labels for name, x in named):
        raise DataError(
            f"Columns {show_all(name for name, _ in named)} each hold their own name, so the "
            "header is repeated among the rows. Drop those rows."
        )


def quoted(name: Hashable) -> str:
    """A column's name as a formula spells it."""
    text = str(name)
    if re.fullmatch(r"[^\W\d][\w.]*", text):
        return text
    return "`" + text.replace("\\", "\\\\").replace("`", "\\`") + "`"


def absent_column(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> DataError:
    """The error for a column that is not there, with the likeliest cause."""
    return DataError(f"The data has no column {show(name)}. {_cause(name, columns, first_rows)}")


def _cause(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> str:
    near = near_match(name, columns)
    if near is not None:
        return (
            f"It has {show(near)}, which differs by case, spaces or a byte-order mark: rename it."
        )
    wanted = plain_form(name)
    for number, row in enumerate([columns, *first_rows]):
        for cell in row:
            if number and plain_form(str(cell)) == wanted:
                return _title_above(number)
            if len(columns) <= 2 and (separator := _separator_around(wanted, str(cell))):
                below = f" {_title_above(number)}" if number else ""
                return (
                    f"One cell holds the whole header, {show(cell)}: read the file with "
                    f"sep={separator!r}.{below}"
                )
    close = difflib.get_close_matches(str(name), list(map(str, columns[:10_000])), n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Its columns are {show_all(columns) or 'none'}."


def _separator_around(wanted: str, cell: str) -> str | None:
    for separator in _SEPARATORS:
        if wanted in (plain_form(piece.strip('"')) for piece in cell.split(separator)):
            return separator
    return None


def _title_above(row: int) -> str:
    return (
        f"The name is in row {row} of the data, so a title line was read as the header: read the "
        "file with skiprows= or header=."
    )

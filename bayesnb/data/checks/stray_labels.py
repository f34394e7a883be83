"""Labels that are likelier slips, or leftovers of a spreadsheet, than classes or levels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable, Iterable

from bayesnb.core.arrays import Floats, where
from bayesnb.core.errors import DataError, Notes, listing, show, show_all
from bayesnb.core.levels import Levels, plain_form
from bayesnb.data.checks.misreads import quoted

_MANY_ROWS = 10
_LONE_CLASSES_CHECKED = 100
_WORD = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?")


def _blanks(levels: Levels) -> list[Hashable]:
    """The labels that can hardly mean anything but unknown; "-" and "NA" can."""
    labels = levels.labels if levels.origin == "text" else ()
    return [label for label in labels if str(label).strip() in ("", "?")]


def check_response_spellings(name: Hashable, levels: Levels) -> None:
    if blanks := _blanks(levels):
        raise DataError(
            f"{show(name)} has the label {show(blanks[0])}. Read the file with "
            f"na_values=[{show_all(blanks)}] if it means missing, or write factor({quoted(name)}) "
            "if it is a class."
        )
    if variants := _spelling_variants(levels):
        raise DataError(
            f"Labels of {show(name)} differ only by case, spaces or stray marks: "
            f"{listing(variants)}. Clean them, for example with .str.strip().str.lower(), or "
            f"write factor({quoted(name)}) if they really differ."
        )


def note_predictor_spellings(name: Hashable, levels: Levels, notes: Notes) -> None:
    notes.add(
        "These were kept as levels: {}. Read the file with na_values= if they mean missing, or "
        "use factor() if they are evidence.",
        *(f"{show(label)} in {show(name)}" for label in _blanks(levels)),
    )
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
    lone = where(rows == 1)[:_LONE_CLASSES_CHECKED] if levels.origin == "text" else []
    if not lone or rows.max() < _MANY_ROWS:
        return
    common = [levels.labels[k] for k in where(rows >= _MANY_ROWS)]
    words = {plain_form(label): label for label in common if _WORD.search(str(label))}
    for label in (levels.labels[k] for k in lone):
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

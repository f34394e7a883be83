"""Labels that are likelier slips, or leftovers of a spreadsheet, than classes or levels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable

from bayesnb.core.arrays import Floats, where
from bayesnb.core.errors import DataError, Notes, listing, show, show_all
from bayesnb.core.levels import Levels, plain_form, text_of
from bayesnb.data.checks.misreads import declaring

_MANY_ROWS = 10
_LONE_CLASSES_CHECKED = 100
_SPELLINGS_LISTED = 12
_WORD = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(r"(grand|sub-?)?totals?:?")


def _blanks(levels: Levels) -> list[Hashable]:
    """The labels that can hardly mean anything but unknown; "-" and "NA" can."""
    labels = levels.labels if levels.origin == "text" else ()
    return [label for label in labels if text_of(label).strip() in ("", "?")]


def check_response_spellings(name: Hashable, levels: Levels, by_formula: bool) -> None:
    if blanks := _blanks(levels):
        raise DataError(
            f"{show(name)} has the label {show(blanks[0])}. If it means missing, say so with "
            f"{_as_missing(blanks)}; if it is a class, {declaring(name, by_formula, True)}."
        )
    if variants := _spelling_variants(levels):
        raise DataError(
            f"Labels of {show(name)} differ only by case, spaces or stray marks: "
            f"{listing(map(_told_apart, variants))}. Clean them with {_merging(variants)}; if they "
            f"really differ, {declaring(name, by_formula, True)}."
        )


def note_predictor_spellings(
    name: Hashable, levels: Levels, notes: Notes, by_formula: bool
) -> None:
    declare = "use factor()" if by_formula else "make the column a Categorical"
    if blanks := _blanks(levels):
        notes.add(
            f"These were kept as levels: {{}}. If they are evidence, {declare}.",
            f"{show_all(blanks)} in {show(name)} (if missing, use {_as_missing(blanks)})",
        )
    if variants := _spelling_variants(levels):
        notes.add(
            "Levels that differ only by case, spaces or stray marks were kept apart: {}. If they "
            f"really differ, {declare}.",
            f"{listing(map(_told_apart, variants))} in {show(name)} (clean them with "
            f"{_merging(variants)})",
        )


def _as_missing(labels: list[Hashable]) -> str:
    replace = f".replace({dict.fromkeys(labels)!r})"
    return replace if isinstance(labels[0], bytes) else f"na_values={labels!r} or {replace}"


def _merging(variants: list[list[Hashable]]) -> str:
    tidy = [min(alike, key=lambda x: len(text_of(x))) for alike in variants]
    pairs = {x: to for alike, to in zip(variants, tidy, strict=True) for x in alike if x != to}
    if len(pairs) > _SPELLINGS_LISTED:
        return ".str.strip().str.rstrip('.').str.lower()"
    return f".replace({pairs!a})"


def _spelling_variants(levels: Levels) -> list[list[Hashable]]:
    spellings: dict[str, list[Hashable]] = {}
    for label in levels.labels if levels.origin == "text" else ():
        text = text_of(label)
        # Case means something in short codes such as genotypes.
        key = plain_form(text, keep_case=not _WORD.search(text))
        spellings.setdefault(key.removesuffix(".") or key, []).append(label)
    return [alike for alike in spellings.values() if len(alike) > 1]


def _told_apart(labels: list[Hashable]) -> str:
    """An accent may be part of its letter or follow it, and the two print the same."""
    printed = {unicodedata.normalize("NFC", str(label)) for label in labels}
    return " and ".join(map(show if len(printed) == len(labels) else ascii, labels))


def _unspaced(label: Hashable) -> str:
    return plain_form(label).replace(" ", "")


def check_lone_classes(
    name: Hashable, levels: Levels, rows: Floats, notes: Notes, by_formula: bool
) -> None:
    """A class of one row among many may be a spreadsheet's total, or a slip in another's label."""
    lone = where(rows == 1)[:_LONE_CLASSES_CHECKED] if levels.origin == "text" else []
    if not lone or rows.max() < _MANY_ROWS:
        return
    common = [levels.labels[k] for k in where(rows >= _MANY_ROWS)]
    words = {_unspaced(label): label for label in common if _WORD.search(text_of(label))}
    for label in (levels.labels[k] for k in lone):
        plain = _unspaced(label)
        if _TOTAL.fullmatch(plain):
            raise DataError(
                f"One row has {show(label)} for {show(name)}, like a row of totals. Drop it; if "
                f"it is a class, {declaring(name, by_formula, True)}."
            )
        notes.add(
            "Classes of one row may be slips in other labels: {}. Clean them if so.",
            *(f"{show(label)} for {show(own)}" for word, own in words.items() if word in plain),
        )

"""Columns that tell rows apart instead of describing them, which `.` leaves out."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import lru_cache, partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.core.levels import Levels
from bayesnb.data.checks.absent import is_nameless
from bayesnb.data.checks.misreads import are_phrases, quoted, refuse_numbers_as_text
from bayesnb.data.columns import column_kind, is_declared, read_factor, read_numbers
from bayesnb.data.factors import is_short_text
from bayesnb.data.head import HEAD_ROWS, LONG_HEAD_ROWS, Head

_FEWEST_ROWS = 20
_SAMPLE = 48
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ID_WORDS = frozenset(["id", "uid", "uuid", "identifier"])
_ROW_WORDS = frozenset(["index", "idx", "row", "rowid", "rownames", "rownum", "serial", "key"])
_LAST_WORDS = frozenset(["no", "nr", "num", "number"])
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|")
# What R, readr and pandas call saved row numbers, and names that may hide a word: "userid".
_MAY_COUNT_ROWS = re.compile(r"X|\.\.\.1|level_0|(?i:obs|record|.*id)")
# How pandas, R and Polars rename a column whose name is taken.
_RENAMED = re.compile(r"(.+)(\.\d+|_duplicated_\d+)")
# One quick search, which most names fail, stands before all the tests above.
_WORTH_A_LOOK = re.compile(r"id|index|row|serial|key|n[oru]|obs|record|level|dup|\.\d|^x?$|^unn")

_IDENTIFIER, _TEXT, _COPY, _BLANK = "identifier", "text", "copy", "blank"
_LEFT_OUT = {
    _IDENTIFIER: "These columns only identify rows, so they were left out: {}. To use one, name it "
    "in the formula.",
    _TEXT: "These columns are free text, in which most rows have a value of their own, so they "
    "were left out: {}.",
    _COPY: "These columns are duplicates of others, so they were left out: {}.",
    _BLANK: "These columns are blank and have no name, so they were left out: {}.",
}
_KEPT = (
    "These columns of x seem to identify rows or to be duplicates, but were used as given: {}. "
    "Drop them from x, or its fit will seem better than it is."
)


def leave_out(
    head: Head, names: Sequence[Hashable], used: Collection[Hashable], notes: Notes
) -> list[Hashable]:
    """Those of `names`, which `.` brought in, to leave out; unremarked if `used` in a term."""
    found = _screen(head, names, by_formula=True)
    for name, reason in found.items():
        hint = f" (to count its words, add words({quoted(name)}))" if reason == _TEXT else ""
        if name not in used:
            notes.add(_LEFT_OUT[reason], show(name) + hint)
    return list(found)


def note_identifiers(head: Head, names: Sequence[Hashable], notes: Notes) -> None:
    """The columns of `x` were chosen, and all stay."""
    found = _screen(head, names, by_formula=False)
    notes.add(
        _KEPT, *(show(name) for name, reason in found.items() if reason in (_IDENTIFIER, _COPY))
    )


def note_free_text(
    name: Hashable, levels: Levels, counts: Floats, notes: Notes, by_formula: bool
) -> None:
    """As a factor, text that was asked for can only tell the rows of the training data apart."""
    lone = np.count_nonzero(counts == 1)
    if 2 * lone > counts.sum() >= _FEWEST_ROWS and are_phrases(levels.labels):
        notes.add(
            "Each whole text was taken as a level, though most rows have their own. To count the "
            f"words, {'write' if by_formula else 'use a formula with'} {{}}.",
            f"words({quoted(name)})",
        )


def _screen(head: Head, names: Sequence[Hashable], by_formula: bool) -> dict[Hashable, str]:
    text: set[Hashable] = set()
    # A piece that lacks a column, or changes its kind, is refused by name once it is fitted.
    for table in (x for x in head if x is head[0] or set(x.names) >= set(head[0].names)):
        if "factor" in set(kinds := table.kinds(names)):
            text.update(name for name, kind in zip(names, kinds, strict=True) if kind == "factor")
    if not text and not any(issubclass(kind, str) for kind in set(map(type, names))):
        return {}
    factors = [x for x in names if x in text]
    columns = zip(factors, head[0].each_column(factors), strict=True)
    undeclared = [name for name, cells in columns if not is_declared(cells)]
    doubtful = set(undeclared).difference(_ordinary(head, undeclared))
    suspects = (x for x in names if x in doubtful or (isinstance(x, str) and _is_suspect(x)))
    reasons = ((name, _reason(head, name, name in text, by_formula)) for name in suspects)
    return {name: reason for name, reason in reasons if reason}


def _ordinary(head: Head, names: list[Hashable]) -> list[Hashable]:
    """Short columns that `_reason` would clear, told from the coding that the fit needs anyway."""
    pieces = head.first(HEAD_ROWS) if names[1:] else []
    if any(table.names != head[0].names for table, _ in pieces):
        return []
    for table, _ in pieces:
        names = list(compress(names, map(is_short_text, table.each_column(names))))
    if len(names) < 2:
        return []
    filled, met = np.zeros(len(names), np.intp), [set[Any]() for _ in names]
    for table, rows in pieces:
        factors = table.factors(names)
        filled += (np.array([x.codes[:rows] for x in factors]) >= 0).sum(axis=1)
        for labels, factor in zip(met, factors, strict=True):
            labels.update(factor.levels.labels)
    return [
        name
        for name, labels, cells in zip(names, met, filled.tolist(), strict=True)
        if 2 * len(labels) <= cells and not any(map(str.isdigit, labels))
    ]


@lru_cache(maxsize=1 << 14)
def _is_suspect(name: str) -> bool:
    if not _WORTH_A_LOOK.search(name.lower()):
        return False
    return bool(is_nameless(name) or _RENAMED.fullmatch(name) or _numbering_test(name))


def _reason(head: Head, name: Hashable, is_text: bool, by_formula: bool) -> str | None:
    def holds(test: Callable[[Any], object], column: Hashable = name) -> bool:
        return all(test(head.column(column, rows)) for rows in (HEAD_ROWS, LONG_HEAD_ROWS))

    spelt = name if isinstance(name, str) else "?"
    if _SAVED_INDEX.fullmatch(spelt):
        return _IDENTIFIER
    if is_nameless(spelt) and holds(lambda cells: pd.isna(cells).all()):
        return _BLANK
    renamed = _RENAMED.fullmatch(spelt)
    if renamed and renamed[1] in head[0].names and holds(partial(_is_copy, head, renamed[1])):
        return _COPY
    if is_declared(head[0].column(name)):
        return None
    if not is_text:
        return _IDENTIFIER if (test := _numbering_test(spelt)) and holds(test) else None
    _refuse_unsplit(head, name)
    # A few cells clear an ordinary factor, which would otherwise be counted twice.
    cells = head.column(name, HEAD_ROWS)
    sample = np.asarray(cells[:: len(cells) // _SAMPLE + 1], object).tolist()
    labels = [x for x in sample if isinstance(x, str | bytes)]
    is_lone = 3 * len(set(labels)) >= len(labels) and holds(partial(_is_mostly_lone, 0.5))
    if is_lone and not _ID_WORDS.isdisjoint(_words(spelt)):
        return _IDENTIFIER
    # Nobody chose this column, so digits in it are not taken for codes.
    is_guess = by_formula and labels and all(x.isdigit() for x in labels)
    if not (is_lone or is_guess) or _changes_kind(head, name):
        return None
    factor = read_factor(cells, name)
    if by_formula:
        counts = np.bincount(factor.codes + 1)[1:].astype(float)
        refuse_numbers_as_text(name, factor.levels, counts, by_formula)
    if not is_lone:
        return None
    return _TEXT if are_phrases(factor.levels.labels) else _IDENTIFIER


def _changes_kind(head: Head, name: Hashable) -> bool:
    pieces = head.pieces(name, HEAD_ROWS)
    return any(column_kind(x, name) != "factor" and pd.notna(x).any() for x in pieces)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _numbering_test(name: str) -> Callable[[Any], bool] | None:
    """The less a name says, the more its numbers must show."""
    words = _words(name)
    if not _ID_WORDS.isdisjoint(words):
        return lambda cells: _are_whole(cells) and _is_mostly_lone(0.9, cells)
    if not (_ROW_WORDS.isdisjoint(words) and _LAST_WORDS.isdisjoint(words[-1:])):
        return lambda cells: _are_whole(cells) and _is_mostly_lone(1, cells)
    return _counts_rows if _MAY_COUNT_ROWS.fullmatch(name) else None


def _are_whole(cells: Any) -> bool:
    if column_kind(cells, None) != "number":
        return False
    numbers = read_numbers(cells, None)
    return numbers.dtype.kind != "f" or not (np.floor(numbers) < numbers).any()


def _counts_rows(cells: Any) -> bool:
    if not (_are_whole(cells) and _is_mostly_lone(1, cells)):
        return False
    numbers = read_numbers(cells, None)
    numbers = np.sort(numbers[~np.isnan(numbers)])
    # Rows may have been dropped since they were numbered.
    return bool(numbers[-1] < numbers[0].item() + 2 * len(numbers) and numbers[0] >= 0)


def _is_mostly_lone(share: float, cells: Any) -> bool:
    """Whether more than this share of the filled cells, or all, hold a value that no other does."""
    try:
        counts = np.bincount(pd.factorize(pd.Series(cells, copy=False))[0] + 1)[1:]
    except TypeError:
        return False
    lone, rows = np.count_nonzero(counts == 1), counts.sum()
    return bool(rows >= _FEWEST_ROWS and (lone > share * rows or lone == rows))


def _is_copy(head: Head, original: Hashable, cells: Any) -> bool:
    own = pd.Series(cells)
    return own.equals(pd.Series(head.column(original, len(cells)))) and own.nunique() > 1


def _refuse_unsplit(head: Head, name: Hashable) -> None:
    for separator in ";\t|," if len(head[0].names) == 1 and head[0].n_rows else "":
        if 0 < str(name).count(separator) == str(head[0].column(name)[0]).count(separator):
            raise DataError(
                f"One column holds the whole header, {show(name)}: read the file with "
                f"sep={separator!r}."
            )

"""The levels of a factor: their order, their union, and matching by label."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, repeat, starmap
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Ints
from bayesnb.core.ranking import Ranking

# "declared": listed by the user, in order. "coded": sorted by us, and meant as labels.
# "text": sorted by us, and possibly a misread file.
Origin = Literal["declared", "coded", "text"]
# So few labels are sorted afresh sooner than merged in order.
_FEW = 24


@dataclass(frozen=True)
class Levels:
    """Labels in order. A joint factor's labels are tuples, one entry from each of `parts`.

    `among` is the declared order that the labels were picked from, if some were left out.
    """

    labels: tuple[Hashable, ...]
    origin: Origin
    parts: tuple[Levels, ...] = ()
    ordered: bool = False
    among: tuple[Hashable, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return dict(zip(self.labels, range(len(self)), strict=True))

    @cached_property
    def _ranking(self) -> Ranking | None:
        """None unless a rule orders the labels, and so says where more would go."""
        if self.parts or self.among:
            return None
        if self.origin != "declared":
            return Ranking.of(self.labels, sort_key)
        return Ranking.of(self.labels, _itself) if _are_alike(self.labels) else None

    @cached_property
    def _text_meanings(self) -> dict[Hashable, int]:
        return self._meanings(of_text=True)

    @cached_property
    def _other_meanings(self) -> dict[Hashable, int]:
        return self._meanings(of_text=False)

    def _meanings(self, of_text: bool) -> dict[Hashable, int]:
        numbered = reversed(list(enumerate(self.labels)))
        return {_meaning(label): at for at, label in numbered if isinstance(label, str) == of_text}

    @cached_property
    def _by_plain_form(self) -> dict[str, Hashable]:
        return {plain_form(label): label for label in reversed(self.labels)}

    def near_match(self, label: Hashable) -> Hashable | None:
        """The first label that differs from `label` only by case or spacing, if at all."""
        return self._by_plain_form.get(plain_form(label))

    def find(self, label: Hashable) -> int:
        """The position of `label`, or -1. The number 4 and the text "4" find each other."""
        position = self._positions.get(label, -1)
        if position >= 0:
            return position
        if self.parts and isinstance(label, tuple):
            found = [(part, part.find(own)) for part, own in zip(self.parts, label, strict=True)]
            if any(at < 0 for _, at in found):
                return -1
            return self._positions.get(tuple(part.labels[at] for part, at in found), -1)
        respelled = self._other_meanings if isinstance(label, str) else self._text_meanings
        return respelled.get(_meaning(label), -1) if respelled else -1

    def positions(self, labels: Sequence[Hashable]) -> Ints:
        """`find` for each of `labels`."""
        return np.fromiter(map(self.find, labels), np.intp, len(labels))

    def exact_positions(self, labels: Sequence[Hashable]) -> Ints:
        """The position of each of `labels` as it is spelt, or -1."""
        return np.fromiter(map(self._positions.get, labels, repeat(-1)), np.intp, len(labels))

    def union(self, *others: Levels) -> Levels:
        """The levels that the rows behind them all would have had in one column."""
        return self.joined(*others)[0]

    def joined(self, *others: Levels) -> tuple[Levels, list[Ints]]:
        """Their `union`, and where in it the labels of each are, starting with these."""
        if all(self == other for other in others):
            return self, [np.arange(len(self))] * (1 + len(others))
        if len(self) > _FEW and all(map(self._is_ranked_like, others)) and self._ranking:
            ranking, own, added = self._ranking.with_labels(_labels_of_all(others))
            levels = replace(self, labels=ranking.labels)
            # Handed on, so that a long run of chunks never sorts or hashes all the labels again.
            vars(levels)["_ranking"] = ranking
            return levels, [own, *np.split(added, np.cumsum(list(map(len, others)))[:-1])]
        sides = self, *others
        levels = _unranked_union([side for side in sides if side.labels] or [self])
        return levels, [levels.exact_positions(side.labels) for side in sides]

    def _is_ranked_like(self, other: Levels) -> bool:
        if not other.labels:
            return True
        if self.origin != other.origin:
            return False
        return self.origin != "declared" or _in_python_order(other.labels, self.labels[0])

    @cached_property
    def has_text(self) -> list[bool]:
        """Whether any label is text; for a joint factor, that of each of its parts."""
        if self.parts:
            return [part.has_text[0] for part in self.parts]
        # Our order has text after numbers.
        if self.origin != "declared" and self.labels and isinstance(self.labels[-1], Real):
            return [False]
        return [any(map(isinstance, self.labels, repeat(str)))]

    def index(self, name: Hashable = None) -> pd.Index:
        """The labels as pandas shows them."""
        if self.parts:
            combinations: Any = self.labels
            return pd.Index([":".join(map(str, x)) for x in combinations], name=name)
        return pd.Index(list(self.labels), name=name, tupleize_cols=False)


def _labels_of_all(sides: Iterable[Levels]) -> list[Hashable]:
    return list(chain.from_iterable(side.labels for side in sides))


def _unranked_union(sides: list[Levels]) -> Levels:
    first, *others = sides
    if not others:
        return first
    labels: tuple[Any, ...] = tuple(dict.fromkeys(_labels_of_all(sides)))
    if {side.origin for side in sides} == {"text"} and not any(x.parts or x.among for x in sides):
        # One mostly has all the labels, as where a fold lacks a rare one.
        for side in sides:
            if len(side.labels) == len(labels):
                return side
    if first.parts:
        parts = tuple(starmap(Levels.union, zip(*(side.parts for side in sides), strict=True)))
        columns = zip(parts, zip(*labels, strict=True), strict=True)
        order = np.lexsort([part.positions(own) for part, own in columns][::-1])
        return Levels(tuple(map(labels.__getitem__, order.tolist())), first.origin, parts)
    if first.among and all(first.among == (side.among or side.labels) for side in others):
        return replace(first, labels=tuple(filter(set(labels).__contains__, first.among)))
    if declared := [side for side in sides if side.origin == "declared"]:
        return Levels(_extended(declared, labels), "declared", ordered=declared[0].ordered)
    return Levels(in_order(labels), "text" if any(x.origin == "text" for x in sides) else "coded")


def _extended(declared: list[Levels], labels: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
    for side in declared:
        if len(side) == len(labels):
            return side.labels
    if _are_alike(labels) and all(_in_python_order(side.labels) for side in declared):
        return tuple(sorted(labels))  # type: ignore[type-var]
    return tuple(dict.fromkeys(declared[0].labels + labels))


def _in_python_order(labels: Any, *like: Hashable) -> bool:
    """pandas infers each chunk's categories in Python's order, and would the whole file's."""
    return _are_alike(labels + like) and list(labels) == sorted(labels)


def _are_alike(labels: tuple[Hashable, ...]) -> bool:
    return len(set(map(type, labels))) == 1 and isinstance(labels[0], str | Real)


def _itself(label: Hashable) -> Hashable:
    return label


def text_of(label: object) -> str:
    """A label as text. Some readers, such as SciPy's of ARFF files, give bytes."""
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def _meaning(label: Hashable) -> Hashable:
    """What a label stands for, whether a file's reader took it for text or not."""
    if not isinstance(label, str | bytes):
        return label
    label = text_of(label)
    if label.lower() in ("true", "false"):
        return label.lower() == "true"
    for read in (int, float):
        try:
            return read(label)
        except ValueError:
            continue
    return label


# These signs, in this order, come before the digits.
_SIGNS = b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_SIGNS_FIRST = bytes.maketrans(_SIGNS, bytes(range(1, 1 + len(_SIGNS))))
# Any other sign follows the ASCII one that stands for its Unicode category.
_SIGN_OF_CATEGORY = {"Zs": " ", "Pd": "-", "So": "^", "Sm": "~", "Sc": "$"}
# Letters that sort as others, though Unicode does not take them apart.
_BASE_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h"})
# Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde.
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303"
_ACCENTS_IN_ORDER = str.maketrans(_ACCENTS, "".join(sorted(_ACCENTS)))


def in_order(labels: Iterable[Hashable]) -> tuple[Hashable, ...]:
    """Sorted as by `sort_key`, whose tuples are slow to compare and only needed for a mixture."""
    every: list[Any] = list(labels)
    kinds = set(map(type, every))
    key: Any = None if kinds <= {int, float} else _text_key if kinds == {str} else sort_key
    return tuple(sorted(every, key=key))


def sort_key(label: Hashable) -> tuple[Any, ...]:
    """Numbers by value, then text, then anything else."""
    if isinstance(label, str | bytes):
        return 1, _text_key(text_of(label))
    return (0, label) if isinstance(label, Real) else (2, str(label))


def _text_key(label: str) -> bytes:
    """As R sorts in English: by letters, then accents, then lower case first."""
    folded = letters = label.casefold()
    if not label.isascii():
        folded = unicodedata.normalize("NFD", folded).translate(_ACCENTS_IN_ORDER)
        letters = "".join(map(_bare, folded.translate(_BASE_LETTERS)))
    # UTF-8 keeps the order of characters, and bytes are far quicker to translate.
    ties = f"\0{folded}\0{label.swapcase()}\0{label}".encode("utf-8", "surrogatepass")
    return letters.encode("utf-8", "surrogatepass").translate(_SIGNS_FIRST) + ties


def _bare(character: str) -> str:
    """A character without what counts only between otherwise equal labels."""
    if character.isascii() or character.isalnum():
        return character
    if unicodedata.combining(character):
        return ""
    return _SIGN_OF_CATEGORY.get(unicodedata.category(character), "%") + character


# NUL, the soft hyphen, the zero-width space, direction marks and the byte-order mark.
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\ufeff"))


def plain_form(label: Hashable, keep_case: bool = False) -> str:
    """A label without the differences that typing and saving bring in."""
    text = text_of(label)
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    text = " ".join(text.split())
    return text if keep_case else text.casefold()

"""How often each word occurs in each class."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.summaries.base import Summary, gather


@dataclass(frozen=True)
class Vocabulary(Summary):
    """`words` are sorted, and `totals` is classes by words. `texts` is each class's weight.

    A word counts once `min_docs` texts have it, which a later merge may bring about. So every word
    is kept, with the weight of those texts in `docs`; that is empty if `min_docs` is 1.
    """

    words: tuple[str, ...]
    texts: Floats
    totals: Floats
    docs: Floats
    min_docs: float

    def merge(self, other: Vocabulary) -> Vocabulary:
        few, many = sorted([self, other], key=lambda side: len(side.words))
        # Searching costs a small chunk far less than hashing all the words so far.
        known, met = (np.fromiter(side.words, object, len(side.words)) for side in (many, few))
        places = known.searchsorted(met)
        is_new = np.append(known, np.empty(1, object))[places] != met
        gaps, places = places[is_new], places + np.cumsum(is_new) - is_new
        check_size(len(known) + len(gaps), len(self.texts))

        def added(own: Floats, more: Floats) -> Floats:
            total = np.insert(own, gaps, 0, axis=-1)
            total[..., places] += more
            return total

        return Vocabulary(
            tuple(np.insert(known, gaps, met[is_new]).tolist()),
            self.texts + other.texts,
            added(many.totals, few.totals),
            added(many.docs, few.docs) if self.min_docs > 1 else self.docs,
            self.min_docs,
        )

    def arranged(self, classes: Ints, columns: Ints) -> Vocabulary:
        totals = gather(self.totals, classes, np.arange(len(self.words)))
        return replace(self, texts=gather(self.texts, classes), totals=totals)

    def observed(self) -> Floats:
        return self.texts.sum(keepdims=True)

    def n_labels(self) -> int:
        return len(self.words)

    def counted(self) -> tuple[list[str], Floats]:
        """The words that enough texts have, and their totals."""
        if self.min_docs <= 1:
            return list(self.words), self.totals
        # Fractional weights do not add up exactly.
        kept = np.flatnonzero(self.docs >= self.min_docs * (1 - 1e-12))
        return [self.words[j] for j in kept.tolist()], self.totals[:, kept]

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        arrays, size = (self.texts, self.totals, self.docs), len(self.words)
        shapes = [(n_classes,), (n_classes, size), (size * (self.min_docs > 1),)]
        return (
            n_columns == 1
            and [array.shape for array in arrays] == shapes
            and all((array >= 0).all() for array in arrays)
            and all(earlier < later for earlier, later in pairwise(self.words))
        )


def check_size(n_words: int, n_classes: int) -> None:
    remedy = "Use a smaller ngrams, or clean codes and numbers out of the text."
    limits.enforce(n_words, limits.WORDS, "different words in one term", remedy)
    limits.enforce(n_words * n_classes, limits.TABLE_CELLS, "cells in one table", remedy)

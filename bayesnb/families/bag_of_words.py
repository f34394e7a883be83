"""A family of counts, applied to the words of a text."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.documents import Documents
from bayesnb.data.numbers import Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate, Family, Items, Parameters, Scorer
from bayesnb.families.counts import CountFamily
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import pool_absent
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import of_share
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums
from bayesnb.summaries.tally import count_levels
from bayesnb.summaries.vocabulary import Vocabulary, check_size

_NO_WORDS = "No word is in enough texts to count, so there is no evidence in {}."
_BLOCK_WORDS = 1 << 18


@dataclass(frozen=True)
class bag_of_words(Family):
    """The family of a words() term. It goes by the name of its `counts`."""

    counts: Family

    kinds = ("words",)
    spans_columns = has_empty_cells = True

    def __post_init__(self) -> None:
        if not isinstance(self.counts, CountFamily):
            raise DataError(
                "The family of words() is 'multinomial', 'bernoulli' or 'complement'; not "
                f"{show(self.counts.name)}."
            )

    @property
    def name(self) -> str:
        return self.counts.name

    @property
    def support(self) -> Support:
        return self.counts.support

    def uses(self, option: str, value: object) -> bool:
        return self.counts.uses(option, value)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Vocabulary:
        texts: Documents = table.column(*names)
        check_size(len(texts.words), groups.n_classes)
        is_presence = self.support.reads == "presence"
        totals = np.zeros((groups.n_classes, len(texts.words)))
        docs = np.zeros(len(texts.words) * (texts.min_docs > 1))
        for rows in _blocks(texts, totals.size):
            block = texts[rows]
            once = block.distinct() if is_presence or len(docs) else block
            counts = _count(once if is_presence else block, groups[rows])
            totals += counts
            if len(docs):
                docs += (counts if is_presence else _count(once, groups[rows])).sum(axis=0)
        met = sorted(
            np.flatnonzero(totals.any(axis=0)).tolist(), key=texts.words.tolist().__getitem__
        )
        order = np.array(met, dtype=np.intp)
        return Vocabulary(
            tuple(texts.words[order].tolist()),
            groups[~texts.missing].totals(),
            totals[:, order],
            docs[order] if len(docs) else docs,
            texts.min_docs,
        )

    def is_sound(self, summary: Any, n_classes: int, n_columns: int) -> bool:
        return isinstance(summary, Vocabulary) and summary.is_sound(n_classes, n_columns)

    def estimate(self, summary: Vocabulary, context: Context) -> Estimate:
        return _WordsEstimate(self, summary, context)


def _block_rows(texts: Documents, least_words: int = 0) -> int:
    return max(1, max(_BLOCK_WORDS, least_words) * len(texts) // max(len(texts.codes), 1))


def _blocks(texts: Documents, least_words: int) -> list[slice]:
    return parallel.slices(len(texts), _block_rows(texts, least_words))


def _count(texts: Documents, groups: Groups) -> Floats:
    each_word = groups[np.arange(len(texts)).repeat(texts.lengths)]
    return count_levels(texts.codes, len(texts.words), each_word)


class _WordsEstimate(Estimate):
    def __init__(self, family: bag_of_words, vocabulary: Vocabulary, context: Context) -> None:
        super().__init__(context)
        self._is_presence = family.support.reads == "presence"
        self._vocabulary = vocabulary
        self._words, totals = vocabulary.counted()
        if not self._words:
            context.notes.add(_NO_WORDS, show(context.term))
            return
        texts, totals = pool_absent(vocabulary.texts[:, None], totals, context)
        sums = Sums(np.broadcast_to(texts, totals.shape), totals)
        assert isinstance(family.counts, CountFamily)
        self._counts = family.counts.estimate(sums, replace(context, names=self._words))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self._words, range(len(self._words)), strict=True))

    @cached_property
    def _of_no_words(self) -> Floats:
        absent = self._counts.absent
        return np.zeros(len(self.context.classes)) if absent is None else absent.sum(axis=0)

    def _read(self, table: Table) -> tuple[Documents, Ints]:
        """The texts, and the position of each of their words in the vocabulary, or -1."""
        texts = table.column(*self.context.names)
        if not isinstance(texts, Documents):
            # A variable that is to be left out is given as NaN.
            texts = Documents.all_missing(table.n_rows)
        found = map(self._positions.get, texts.words.tolist(), repeat(-1))
        return texts, np.fromiter(found, np.intp, len(texts.words))

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        if not self._words:
            size = len(self.context.classes)
            return Scorer(lambda at: np.zeros((size, at.stop - at.start)), parallel.BLOCK_CELLS, 0)
        texts, places = self._read(table)
        slopes = self._counts.slopes.take(places, axis=0)
        slopes[places < 0] = 0

        def score(rows: slice) -> Floats:
            block = texts[rows].distinct() if self._is_presence else texts[rows]
            scores: Floats = block.matrix() @ slopes + self._of_no_words
            scores[block.missing] = 0
            return scores.T

        return Scorer(score, _block_rows(texts), len(texts.codes))

    def items(self, table: Table) -> Items | None:
        return self._counts.items_of(self._matrix(table).tocoo()) if self._words else None

    def _matrix(self, table: Table) -> Any:
        """The counts of the vocabulary's words, as a CSR matrix of rows by words."""
        from scipy.sparse import coo_array

        texts, places = self._read(table)
        rows, columns = np.arange(len(texts)).repeat(texts.lengths), places.take(texts.codes)
        known = columns >= 0
        cells = np.ones(known.sum()), (rows[known], columns[known])
        return coo_array(cells, (len(texts), len(self._words))).tocsr()

    def held_out(self, table: Table, groups: Groups) -> Floats:
        vocabulary, weights = self._vocabulary, groups.row_weights()
        if not self._words or not vocabulary.texts[self.context.present].all():
            return super().held_out(table, groups)
        matrix, missing = self._matrix(table), self._read(table)[0].missing
        # A word goes when too few other texts have it.
        docs = weights @ matrix.sign()
        spare = docs * (1 - 1e-12)
        if vocabulary.min_docs > 1:
            spare = docs - vocabulary.min_docs * (1 - 1e-12)
        changes = self._counts.changes(
            Numbers(self._words, matrix, table.n_rows, str), groups, spare
        )
        is_last = vocabulary.texts[groups.codes] <= weights * (1 + 1e-6)
        return np.where(missing, 0, np.where(is_last, np.nan, changes))

    def parameters(self, j: int) -> Parameters:
        shares = self._counts.shares if self._words else np.zeros((len(self.context.classes), 0))
        return Parameters(shares, pd.Index(self._words, name="word"), True)

    def uncertainty(self, level: float) -> Sequence[Floats] | None:
        return [of_share(self._counts.shares, self._counts.trials, level)] if self._words else None

    def picture(self, j: int) -> Picture:
        if not self._words:
            return None
        heights = self.context.frame(self._counts.own_shares(), self.parameters(j).names)
        return Bars(heights, "words", draws=self._counts.draws())

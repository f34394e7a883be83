"""A column of texts, each as the words that it has."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesnb.core.arrays import Ints, Mask, spans, starts_of

Words = np.ndarray[Any, np.dtype[np.object_]]


@dataclass(frozen=True)
class Documents:
    """Row i has the words at ``codes[starts[i]:starts[i + 1]]`` of `words`, in any order.

    A word counts if, in the end, `min_docs` training rows have it.
    """

    words: Words
    codes: Ints
    starts: Ints
    missing: Mask
    min_docs: float = 1

    @classmethod
    def all_missing(cls, rows: int) -> Documents:
        starts = np.zeros(rows + 1, np.intp)
        return cls(np.zeros(0, object), starts[:0], starts, np.ones(rows, bool))

    def __len__(self) -> int:
        return len(self.missing)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def __getitem__(self, rows: slice) -> Documents:
        starts = self.starts[rows.start : rows.stop + 1]
        codes = self.codes[starts[0] : starts[-1]]
        return Documents(self.words, codes, starts - starts[0], self.missing[rows], self.min_docs)

    def take(self, rows: Ints) -> Documents:
        lengths = self.lengths[rows]
        codes = self.codes[spans(self.starts[rows], lengths)]
        return replace(self, codes=codes, starts=starts_of(lengths), missing=self.missing[rows])

    def distinct(self) -> Documents:
        """With each word at most once a row."""
        size = max(len(self.words), 1)
        firsts = np.arange(len(self) + 1, dtype=np.min_scalar_type(-size * (len(self) + 1) - 1))
        firsts *= size
        keys = firsts[:-1].repeat(self.lengths)
        keys += self.codes
        keys.sort()
        is_new = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        keys = keys[is_new]
        starts = keys.searchsorted(firsts)
        return replace(self, codes=keys - firsts[:-1].repeat(np.diff(starts)), starts=starts)

    def matrix(self) -> Any:
        """Rows by words, with a stored 1 for each occurrence."""
        from scipy.sparse import csr_array

        cells = np.ones(len(self.codes)), self.codes, self.starts.astype(np.intp)
        return csr_array(cells, (len(self), len(self.words)), copy=False)

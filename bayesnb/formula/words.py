"""`words()`, which makes a column of texts one term."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from bayesnb.core.errors import show, show_all
from bayesnb.data.columns import Factor, missing_cells
from bayesnb.data.documents import Documents
from bayesnb.formula.functions import Value
from bayesnb.formula.labels import as_text, listed
from bayesnb.formula.splitting import split, with_phrases

_LONGEST_PHRASE = 10


def words(
    x: Value, min_docs: Value = 1.0, ngrams: Value = 1.0, stop: Value = None, stem: Value = None
) -> Documents:
    if not (isinstance(x, Factor) or (hasattr(x, "dtype") and x.ndim == 1)):
        raise TypeError("words() takes a column of texts")
    if not (isinstance(min_docs, float) and min_docs >= 1 and min_docs.is_integer()):
        raise ValueError("min_docs is a whole number of texts, 1 or more")
    sizes, reshaped, absent = _sizes(ngrams), _reshaping(stop, stem), missing_cells(x)
    found = split(_texts(x, absent), reshaped)
    return Documents(*(found if sizes == [1] else with_phrases(*found, sizes)), absent, min_docs)


def _texts(x: Value, absent: Value) -> list[str]:
    if isinstance(x, Factor):
        x = np.fromiter([*x.levels.labels, None], object)[x.codes]
    cells = np.where(absent, "", np.asarray(x, dtype=object))
    # A reader takes the message "42" for a number.
    is_text = pd.api.types.infer_dtype(cells) == "string"
    return cells.tolist() if is_text else list(map(as_text, cells))


def _sizes(ngrams: Value) -> list[int]:
    given = listed(ngrams)
    if not given or not all(type(x) is float and x in range(1, _LONGEST_PHRASE + 1) for x in given):
        raise ValueError(
            f"ngrams is the most words in a phrase, from 1 to {_LONGEST_PHRASE}, or the fewest "
            "and the most, as in c(2, 3)"
        )
    return list(range(int(min(given)) if isinstance(ngrams, list) else 1, int(max(given)) + 1))


def _reshaping(stop: Value, stem: Value) -> Callable[[Iterable[str]], Iterable[str | None]] | None:
    if isinstance(stop, str) or not all(isinstance(word, str) for word in listed(stop)):
        raise TypeError(
            "stop is a list of words, as in c('the', 'of'); none is built in. A Python list goes "
            "in with an f-string: stop = {names}"
        )
    if not (stop or stem is not None):
        return None
    dropped = {word.lower() for word in listed(stop)}
    stemmed = str if stem is None else _stemmer(str(stem))
    return lambda found: (None if word in dropped else stemmed(word) for word in found)


@lru_cache(maxsize=2)
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        import snowballstemmer
    except ImportError:
        raise ImportError("stem= needs a Snowball library: pip install 'bayesnb[stem]'") from None
    if language not in (languages := snowballstemmer.algorithms()):
        raise ValueError(f"stem is one of {show_all(languages, 50)}; not {show(language)}")

    # Stemming is slow, and chunks and folds meet the same words. Threads cannot share a stemmer.
    @lru_cache(maxsize=1 << 17)
    def stem(word: str) -> str:
        return str(snowballstemmer.stemmer(language).stemWord(word))

    return stem

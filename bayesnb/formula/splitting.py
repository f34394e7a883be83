"""Texts as words, found as scikit-learn's CountVectorizer finds them.

The pattern is slow, and so is making a Python string of each word. So texts are cut in NumPy at
each ASCII sign or space, and only the distinct pieces become strings and meet the pattern.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, filterfalse

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Ints, spans, starts_of
from bayesnb.data.documents import Words

_WORD = re.compile(r"\w\w+")
# ASCII's letters become lower case and its signs 1. The 0 that parts the texts stays.
_CLEANED = b"\0" + re.sub(rb"\W", b"\1", bytes(range(1, 128))).lower() + bytes(range(128, 256))
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], dtype=np.uint64)
_BLOCK_CHARACTERS = 1 << 20
# Fewer pieces than this are quicker to look up one by one.
_MANY_PIECES = 256


def split(
    texts: Sequence[str], reshaped: Callable[[Iterable[str]], Iterable[str | None]] | None
) -> tuple[Words, Ints, Ints]:
    """Distinct words, each text's as positions among those, and where each text starts.

    `reshaped` gives, for distinct words, what to count in the place of each; None for nothing.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    size = max(1, _BLOCK_CHARACTERS * len(texts) // max(sum(map(len, texts)), 1))
    blocks = [_cut(texts[at : at + size], numbers) for at in range(0, len(texts), size)]
    codes, lengths = (
        np.concatenate([np.zeros(0, np.int32), *(block[j] for block in blocks)]) for j in (0, 1)
    )
    starts, foreign = starts_of(lengths), list(filterfalse(str.isascii, numbers))
    if not (foreign or reshaped):
        return np.fromiter(numbers, object, len(numbers)), codes, starts

    # A piece with letters or signs beyond ASCII may hold any number of words.
    found = [_WORD.findall(piece.lower()) for piece in foreign]
    sizes, at = np.ones(len(numbers), np.intp), _numbered(foreign, numbers)
    sizes[at] = list(map(len, found))
    words, firsts = np.arange(len(sizes), dtype=np.int32).repeat(sizes), starts_of(sizes)
    words[spans(firsts[at], sizes[at])] = _numbered(chain.from_iterable(found), numbers)
    distinct = np.fromiter(reshaped(numbers) if reshaped else numbers, object, len(numbers))
    if reshaped:
        places, distinct = pd.factorize(distinct)
        words = places.astype(np.int32).take(words)
        firsts, words = starts_of((words >= 0).view(np.int8))[firsts], words[words >= 0]
    counts = np.diff(firsts).take(codes)
    return distinct, words.take(spans(firsts.take(codes), counts)), starts_of(counts)[starts]


def _numbered(pieces: Iterable[str], numbers: dict[str, int]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, pieces), np.int32)


def _cut(texts: Sequence[str], numbers: dict[str, int]) -> tuple[Ints, Ints]:
    """The number of each piece of two bytes or more, and how many each text has."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join([text.replace("\0", " ") for text in texts])
    # Only this letter's lower case depends on what stands around its piece.
    joined = joined.lower() if "\N{GREEK CAPITAL LETTER SIGMA}" in joined else joined
    data = b"\1" + joined.encode(errors="surrogatepass").translate(_CLEANED) + b"\0" + b"\1" * 7
    octets = np.frombuffer(data, np.uint8)
    inside = octets > 1
    edges = (inside[1:] != inside[:-1]).nonzero()[0] + 1
    firsts, sizes = edges[::2], edges[1::2] - edges[::2]
    (kept,) = (sizes > 1).nonzero()
    firsts, sizes = firsts.take(kept), sizes.take(kept)
    lengths = firsts.searchsorted((octets == 0).nonzero()[0])
    lengths[1:] -= lengths[:-1].copy()
    examples, likes = _alike(data, firsts, sizes)
    # Each example comes with the sign after it, and so they can be split as one text.
    letters = np.maximum(octets.take(spans(firsts[examples], sizes[examples] + 1)), 1)
    pieces = letters.tobytes().decode(errors="surrogatepass").split("\1")[:-1]
    return _numbered(pieces, numbers)[likes], lengths


def _alike(data: bytes, firsts: Ints, sizes: Ints) -> tuple[Ints | slice, Ints | slice]:
    """Some of the pieces, and for each piece the position among those of one that equals it."""
    if len(firsts) < _MANY_PIECES:
        return slice(None), slice(None)
    # The next eight bytes from any position are one number, which hashes quickly.
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    codes = pd.factorize(eights[firsts] & _FIRST_BYTES.take(sizes, mode="clip"))[0]
    longer, offset, used = np.flatnonzero(sizes > 8), 8, len(codes)
    while len(longer) >= _MANY_PIECES and offset < 40:
        rest = eights[firsts[longer] + offset]
        rest &= _FIRST_BYTES.take(sizes[longer] - offset, mode="clip")
        codes[longer] = used + pd.factorize(codes[longer] * len(longer) + pd.factorize(rest)[0])[0]
        offset, used = offset + 8, used + len(longer)
        longer = longer[sizes[longer] > offset]
    codes[longer] = used + np.arange(len(longer))
    example = np.full(used + len(longer), -1, np.int32)
    example[codes] = np.arange(len(codes))
    met = np.flatnonzero(example >= 0)
    examples = example[met]
    example[met] = np.arange(len(met))
    return examples, np.asarray(example.take(codes))


def with_phrases(
    words: Words, codes: Ints, starts: Ints, sizes: Sequence[int]
) -> tuple[Words, Ints, Ints]:
    """What `split` gave, as runs of neighbouring words of these `sizes`."""
    lengths = np.diff(starts)
    to_end = starts[1:].repeat(lengths) - np.arange(len(codes))
    totals = starts_of(np.sum([np.maximum(lengths - size + 1, 0) for size in sizes], axis=0))
    result, filled = np.empty(totals[-1], np.int32), totals[:-1].copy()
    vocabularies: list[Words] = []
    at, runs, names = np.arange(len(codes)), codes.astype(np.int64), words
    for size in range(1, max(sizes) + 1):
        if size > 1:
            fits = to_end[at] >= size
            at = at[fits]
            runs, pairs = pd.factorize(runs[fits] * len(words) + codes[at + size - 1])
            before, last = np.divmod(pairs, max(len(words), 1))
            names = (names + " ")[before] + words[last]
        if size in sizes:
            counts = np.maximum(lengths - size + 1, 0)
            result[spans(filled, counts)] = runs + sum(map(len, vocabularies))
            filled += counts
            vocabularies.append(names)
    return np.concatenate(vocabularies), result, totals

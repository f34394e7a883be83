"""Texts as words, found as scikit-learn's CountVectorizer finds them.

The pattern is slow, and so is making a Python string of each word. So texts are cut in NumPy at
each ASCII sign or space, and only the distinct pieces become strings and meet the pattern.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, pairwise

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Ints
from bayesnb.data.documents import Words, spans, starts_of

_WORD = re.compile(r"\w\w+")
# Letters become lower case, signs become 1, and the 0 that parts the texts stays.
_CLEANED = bytes(
    ord(chr(byte).lower())
    if byte < 128 and re.match(r"\w", chr(byte))
    else byte
    if byte > 127
    else min(byte, 1)
    for byte in range(256)
)
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], dtype=np.uint64)
_BLOCK_CHARACTERS = 1 << 20


def split(
    texts: Sequence[str], reshaped: Callable[[list[str]], Iterable[str | None]] | None
) -> tuple[Words, Ints, Ints]:
    """The distinct words, each text's as positions among those, and where each text starts.

    `reshaped` gives, for distinct words, what to count in the place of each; None for nothing.
    """
    pieces: dict[bytes, int] = defaultdict(count().__next__)
    sizes = starts_of(np.fromiter(map(len, texts), np.intp, len(texts)))
    cuts = np.unique(sizes.searchsorted(np.arange(0, sizes[-1], _BLOCK_CHARACTERS))).tolist()
    blocks = [_cut(texts[a:b], pieces) for a, b in pairwise([0, *cuts[1:], len(texts)]) if a < b]
    codes, lengths = (
        np.concatenate([np.zeros(0, np.int32), *(block[j] for block in blocks)]) for j in (0, 1)
    )
    spelt = b" ".join(pieces).decode(errors="surrogatepass").split(" ") if pieces else []
    if not reshaped and all(map(bytes.isascii, pieces)):
        return np.array(spelt, dtype=object), codes, starts_of(lengths)
    found = [(piece,) if piece.isascii() else _WORD.findall(piece) for piece in spelt]
    words = list(chain.from_iterable(found))
    places, distinct = pd.factorize(np.array(list(reshaped(words)) if reshaped else words, object))
    return distinct, *_replaced(codes, starts_of(lengths), list(map(len, found)), places)


def _cut(texts: Sequence[str], pieces: dict[bytes, int]) -> tuple[Ints, Ints]:
    """The number in `pieces` of each piece of two bytes or more, and how many each text has."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join([text.replace("\0", " ") for text in texts])
    joined = joined if joined.isascii() else joined.lower()
    data = b"\1" + joined.encode(errors="surrogatepass").translate(_CLEANED) + b"\0" + b"\1" * 7
    octets = np.frombuffer(data, np.uint8)
    inside = octets > 1
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    firsts, sizes = edges[::2], edges[1::2] - edges[::2]
    kept = np.flatnonzero(sizes > 1)
    firsts, sizes = firsts.take(kept), sizes.take(kept)

    # The next eight bytes from each position are one number, which hashes quickly.
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    codes = pd.factorize(eights[firsts] & _FIRST_BYTES.take(sizes, mode="clip"))[0]
    longer = np.flatnonzero(sizes > 8)
    for offset in (8, 16, 24):
        rest = eights[firsts[longer] + offset]
        rest &= _FIRST_BYTES.take(sizes[longer] - offset, mode="clip")
        pairs = codes[longer] * len(longer) + pd.factorize(rest)[0]
        codes[longer] = pd.factorize(pairs)[0] + codes.max(initial=0) + 1
        longer = longer[sizes[longer] > offset + 8]
    # The few that are longer still are each looked up.
    codes[longer] = np.arange(len(longer)) + codes.max(initial=0) + 1

    example = np.full(codes.max(initial=-1) + 1, -1)
    example[codes] = np.arange(len(codes))
    met = np.flatnonzero(example >= 0)
    starts = firsts[example[met]]
    places = map(slice, starts.tolist(), (starts + sizes[example[met]]).tolist())
    numbers = np.zeros(len(example), np.int32)
    numbers[met] = np.fromiter(map(pieces.__getitem__, map(data.__getitem__, places)), np.int32)
    return numbers.take(codes), np.diff(firsts.searchsorted(np.flatnonzero(octets == 0)), prepend=0)


def _replaced(codes: Ints, starts: Ints, sizes: list[int], words: Ints) -> tuple[Ints, Ints]:
    """With piece i replaced by the next ``sizes[i]`` of `words`, less any that is -1."""
    firsts = starts_of(words >= 0)[starts_of(np.array(sizes, np.intp))]
    words = words[words >= 0].astype(np.int32)
    counts = np.diff(firsts).take(codes)
    return words.take(spans(firsts.take(codes), counts)), starts_of(counts)[starts]


def with_phrases(
    words: Words, codes: Ints, starts: Ints, sizes: Sequence[int]
) -> tuple[Words, Ints, Ints]:
    """What `split` gave, as runs of neighbouring words of these `sizes`."""
    lengths = np.diff(starts)
    to_end = starts[1:].repeat(lengths) - np.arange(len(codes))
    totals = starts_of(np.sum([np.maximum(lengths - size + 1, 0) for size in sizes], axis=0))
    result, filled = np.empty(totals[-1], np.int32), totals[:-1].copy()
    vocabularies, at, runs, names = [], np.arange(len(codes)), codes.astype(np.int64), words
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

"""R's Mersenne Twister stream, read as uniform numbers or as positions in a population."""

from __future__ import annotations

from numbers import Real
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import show

LARGEST_INTEGER = 2**31 - 1
# From a population larger than this, R takes up to half by drawing again after a repeat.
_LARGEST_SHUFFLED = 10**7


class Stream:
    """Each method uses exactly as many words of the stream as R does."""

    def __init__(self, seed: int, rounding: bool) -> None:
        self.rounding = rounding
        # R fills the state from a congruential generator, whose first 51 values go unused.
        values = [seed]
        for _ in range(51 + 624):
            values.append((69069 * values[-1] + 1) % 2**32)
        self._words = np.random.MT19937(0)
        self._words.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(values[-624:], np.uint32), "pos": 624},
        }

    def uniform(self, size: int) -> Floats:
        """Numbers strictly between 0 and 1."""
        return _uniform(self._words.random_raw(size))

    def with_replacement(self, population: int, size: int) -> Ints:
        if self.rounding:
            return (population * self.uniform(size)).astype(np.int64)
        kept = np.empty(0, np.int64)
        while len(kept) < size:
            tries = self._integers((population - 1).bit_length(), size - len(kept))
            kept = np.concatenate([kept, tries[tries < population]])
        return kept

    def without_replacement(self, population: int, size: int) -> Ints:
        if population > _LARGEST_SHUFFLED and size <= population / 2:
            seen: dict[int, None] = {}
            while len(seen) < size:
                more = self.with_replacement(population, size - len(seen))
                seen.update(dict.fromkeys(more.tolist()))
            return np.fromiter(seen, np.int64, size)
        # Fisher and Yates's shuffle, which leaves the first pick last.
        positions = np.arange(population, dtype=np.int32)
        pool, last = positions.data, population
        for pick in self._shrinking(population, size):
            last -= 1
            pool[pick], pool[last] = pool[last], pool[pick]
        return positions[::-1][:size].astype(np.int64)

    def with_fractions(self, population: int, size: int) -> tuple[Ints, Floats]:
        """Positions drawn with replacement, and a uniform number with each."""
        if self.rounding:
            fractions, whole = np.modf(population * self.uniform(size))
            return whole.astype(np.int64), fractions
        bits = (population - 1).bit_length()
        width = _words_for(bits)
        positions: list[Ints] = [np.empty(0, np.int64)]
        following = [np.empty(0, np.uint64)]
        words = np.empty(0, np.uint64)
        while size:
            # Tries and fractions alternate unevenly, so read a try at every word, then walk.
            words = np.append(words, self._words.random_raw(size * (width + 1) - len(words)))
            tries = _joined(sliding_window_view(words[:-1], width), bits)
            fits, kept, at = (tries < population).tolist(), [], 0
            while at < len(fits):
                if fits[at]:
                    kept.append(at)
                at += width + fits[at]
            positions.append(tries[kept])
            following.append(words[width:][kept])
            words, size = words[at:], size - len(kept)
        return np.concatenate(positions), _uniform(np.concatenate(following))

    def _shrinking(self, population: int, size: int) -> list[int]:
        """A position below `population`, then one below `population` - 1, and so on."""
        if self.rounding:
            limits = population - np.arange(size)
            return list((limits * self.uniform(size)).astype(np.int64).tolist())
        picks: list[int] = []
        while len(picks) < size:
            bits = (population - 1).bit_length()
            # No more tries than are sure to be needed at this number of bits.
            tries = min(size - len(picks), population - 2**bits // 2)
            for value in self._integers(bits, tries).tolist():
                if value < population:
                    picks.append(value)
                    population -= 1
        return picks

    def _integers(self, bits: int, size: int) -> Ints:
        return _joined(self._words.random_raw((size, _words_for(bits))), bits)


def read_integer(value: Any, name: str, lowest: int = 0) -> int:
    """`value` without its fraction, as R reads a count or a seed."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {show(value)}.")
    if not lowest <= float(value) <= LARGEST_INTEGER:
        raise ValueError(f"{name} must be from {lowest} to {LARGEST_INTEGER}, not {show(value)}.")
    return int(float(value))


def _uniform(words: Ints) -> Floats:
    return np.maximum(words / 2**32, 0.5 / (2**32 - 1))


def _words_for(bits: int) -> int:
    return bits // 16 + 1


def _joined(words: Ints, bits: int) -> Ints:
    """An integer below 2**bits from the upper halves of each row of words."""
    halves = words.astype(np.int64) >> 16
    joined = halves[:, 0] if bits < 16 else halves[:, 0] << 16 | halves[:, 1]
    return joined & ((1 << bits) - 1)

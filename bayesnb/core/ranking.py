"""Sorted labels that take in more at a cost that follows the newcomers, not those already there."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Hashable, Sequence
from itertools import compress, count, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core.arrays import Ints


class Ranking(NamedTuple):
    """A label keeps the number that it got in `arrivals`; `ranks` has each number's position."""

    labels: tuple[Hashable, ...]
    key: Callable[[Any], Any]
    keys: list[Any]
    arrivals: dict[Hashable, int]
    ranks: Ints

    @classmethod
    def of(cls, labels: tuple[Hashable, ...], key: Callable[[Any], Any]) -> Ranking | None:
        """None unless `labels` are in the order of `key`."""
        keys = list(map(key, labels))
        if keys != sorted(keys):
            return None
        return cls(labels, key, keys, dict(zip(labels, count())), np.arange(len(labels)))

    def with_labels(self, labels: Sequence[Hashable]) -> tuple[Ranking, Ints, Ints]:
        """The ranking of all, and where in it the old labels and these are."""
        numbers = np.fromiter(map(self.arrivals.get, labels, repeat(-1)), np.intp, len(labels))
        is_new, old = numbers < 0, np.arange(len(self.labels))
        if not is_new.any():
            return self, old, self.ranks[numbers]
        strangers = list(compress(labels, is_new.tolist()))
        distinct = dict.fromkeys(strangers)
        keyed = sorted(zip(map(self.key, distinct), distinct, strict=True), key=itemgetter(0))
        keys, new = zip(*keyed, strict=True)
        places = [bisect(self.keys, key) for key in keys]
        old += np.bincount(places, minlength=len(old) + 1).cumsum()[:-1]
        ranks = np.concatenate([old[self.ranks], np.arange(len(new)) + places])
        arrivals = self.arrivals | dict(zip(new, count(len(old))))
        numbers[is_new] = [arrivals[label] for label in strangers]
        every = tuple(_inserted(self.labels, places, new))
        ranking = Ranking(every, self.key, _inserted(self.keys, places, keys), arrivals, ranks)
        return ranking, old, ranks[numbers]


def _inserted(items: Sequence[Any], places: list[int], new: Sequence[Any]) -> list[Any]:
    result: list[Any] = []
    start = 0
    for place, item in zip(places, new, strict=True):
        result += items[start:place]
        result.append(item)
        start = place
    result += items[start:]
    return result

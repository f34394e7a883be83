"""Sampling with unequal probabilities, by the method that R picks for each case."""

from __future__ import annotations

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.r.stream import Stream


def weighted_positions(stream: Stream, weights: Floats, size: int, replace: bool) -> Ints:
    # Running totals round as R's do; NumPy's pairwise sum would not.
    prob = weights / np.cumsum(weights)[-1]
    if replace and np.count_nonzero(len(prob) * prob > 0.1) > 200:
        return _by_alias(stream, prob, size)
    order = _largest_first(prob)
    if replace:
        return order[_inverted(prob[order], stream.uniform(size))]
    picks, mass = np.empty(size, np.int64), 1.0
    for draw, uniform in enumerate(stream.uniform(size)):
        at = _inverted(prob[order], mass * uniform)
        picks[draw], mass = order[at], mass - float(prob[order[at]])
        order = np.delete(order, at)
    return picks


def _inverted(prob: Floats, quantiles: Floats) -> Ints:
    return np.searchsorted(np.cumsum(prob[:-1]), quantiles)


def _by_alias(stream: Stream, prob: Floats, size: int) -> Ints:
    """Walker's method: equal columns, each shared between its owner and one donor."""
    count = len(prob)
    short = prob * count < 1
    share = (prob * count).tolist()
    takers, donors = np.flatnonzero(short).tolist(), np.flatnonzero(~short).tolist()
    alias = np.arange(count)
    for taker in takers:
        if not donors:
            break
        donor = alias[taker] = donors[-1]
        share[donor] += share[taker] - 1
        if share[donor] < 1:
            takers.append(donors.pop())
    columns, fractions = stream.with_fractions(count, size)
    return np.where(fractions < np.array(share)[columns], columns, alias[columns])


def _largest_first(prob: Floats) -> Ints:
    """Ties come in the order that a heapsort leaves them, as in R."""
    order = np.argsort(-prob)
    if np.diff(prob[order]).all():
        return order
    keys, heap = prob.tolist(), list(range(len(prob)))
    for root in reversed(range(len(heap) // 2)):
        _sift_down(heap, keys, root, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        _sift_down(heap, keys, 0, end)
    return np.array(heap)


def _sift_down(heap: list[int], keys: list[float], parent: int, end: int) -> None:
    while (child := 2 * parent + 1) < end:
        if child + 1 < end and keys[heap[child + 1]] < keys[heap[child]]:
            child += 1
        if keys[heap[parent]] <= keys[heap[child]]:
            return
        heap[parent], heap[child], parent = heap[child], heap[parent], child

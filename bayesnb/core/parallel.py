"""Blocks of rows that fit the cache, and the threads that work through them.

How work is cut up and put together never depends on the number of threads, so results do not.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, reduce
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_CELLS = 1 << 18
# Below this many cells, starting threads costs more than it saves.
_WORTH_THREADS = 1 << 18
# Tasks smaller than this spend their time in Python, where threads only wait for each other.
_WORTH_A_THREAD = 1 << 14
_RUNS = 16
_this_thread = threading.local()


def slices(length: int, step: int) -> list[slice]:
    """Cut `length` into near-equal slices of at most `step`: one, or an even number."""
    if length <= step:
        return [slice(0, length)] if length else []
    count = min(length, -(-length // (2 * step)) * 2)
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def run(task: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """`task` of each item, in order. `cells` is roughly how many values they touch in all."""

    # Callers check results for overflow, so as to name the predictor and row behind it.
    def quietly(item: Item) -> Result:
        with np.errstate(all="ignore"):
            return task(item)

    is_small = cells < max(_WORTH_THREADS, len(items) * _WORTH_A_THREAD)
    if len(items) < 2 or is_small or getattr(_this_thread, "alone", False):
        with np.errstate(all="ignore"):
            return list(map(task, items))
    with _BLAS.lend_threads() as threads:
        pool = ThreadPoolExecutor(min(threads, len(items)), initializer=_work_alone)
        try:
            return list(pool.map(quietly, items))
        finally:
            pool.shutdown(cancel_futures=True)


def fold(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    cells: int,
    merge: Callable[[Result, Result], Result],
) -> Result:
    """Merge `task` of each item, holding only a few results at a time."""
    if len(items) == 1:
        return run(task, items, cells)[0]
    runs = slices(len(items), -(-len(items) // _RUNS))
    results = run(lambda part: reduce(merge, map(task, items[part])), runs, cells)
    with np.errstate(all="ignore"):
        return reduce(merge, results)


@contextmanager
def alone() -> Iterator[None]:
    """Start no threads, nor let BLAS, from this one, which is already one of a scheduler's many."""
    before = getattr(_this_thread, "alone", False)
    _work_alone()
    try:
        with _BLAS.lend_threads():
            yield
    finally:
        _this_thread.alone = before


def _work_alone() -> None:
    _this_thread.alone = True


@cache
def _blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _Blas:
    """Takes over BLAS's threads, whose number already follows the user's limits."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._borrowers = 0
        self._limiter: Any = None

    @contextmanager
    def lend_threads(self) -> Iterator[int]:
        with self._lock:
            threads = 1
            if not self._borrowers:
                allowed = [library["num_threads"] for library in _blas_libraries().info()]
                threads = min(allowed or [_threads_without_blas()])
                self._limiter = _blas_libraries().limit(limits=1)
            self._borrowers += 1
        try:
            yield threads
        finally:
            with self._lock:
                self._borrowers -= 1
                if not self._borrowers:
                    self._limiter.restore_original_limits()


def _threads_without_blas() -> int:
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(setting)) if setting.isdigit() else os.cpu_count() or 1


_BLAS = _Blas()

"""Blocks of rows that fit the cache, and the threads that work through them.

How work is cut up and put together never depends on the number of threads, so results do not.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache, reduce
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_CELLS = 1 << 18
# Below this many cells, starting threads costs more than it saves.
_WORTH_THREADS = 3 << 18
# Tasks smaller than this spend their time in Python, where threads only wait for each other.
_WORTH_A_THREAD = 1 << 14
# From this many, a product would wake BLAS's threads, which can take milliseconds.
_WAKES_BLAS = 1 << 16
_RUNS = 16
_this_thread = threading.local()
_changing_blas = threading.Lock()


def slices(length: int, step: int) -> list[slice]:
    """Cut `length` into near-equal slices of at most `step`: one, or an even number."""
    if length <= step:
        return [slice(0, length)] if length else []
    count = min(length, -(-length // (2 * step)) * 2)
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def run(task: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """`task` of each item, in order. `cells` is roughly how many values they touch in all."""
    # Callers check results for overflow, so as to name the predictor and row behind it.
    with np.errstate(all="ignore"):
        if cells < _WAKES_BLAS or getattr(_this_thread, "threads", None) == 1:
            return list(map(task, items))
        _reuse_blocks()
        is_small = cells < max(_WORTH_THREADS, len(items) * _WORTH_A_THREAD)
        if len(items) < 2 or is_small:
            # One large item may start threads of its own.
            with alone() if is_small else nullcontext():
                return list(map(task, items))
    return _shared_out(task, items, min(_allowed_threads(), len(items)))


def _shared_out(
    task: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> list[Result]:
    """This thread is one of those that take turns: waiting on each item would keep waking it."""
    stops = [-1] * threads
    waiting = deque([*range(len(items)), *stops])
    results: dict[int, Result] = {}
    errors: dict[int, Exception] = {}

    def work() -> None:
        with np.errstate(all="ignore"), alone():
            for at in iter(waiting.popleft, -1):
                try:
                    results[at] = task(items[at])
                except Exception as error:
                    errors[at] = error
                    waiting.extendleft(stops)

    with alone(), ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(work) for _ in range(threads - 1)]
        try:
            work()
        finally:
            # After an interrupt, the others only finish the items that they have.
            waiting.extendleft(stops)
    for other in others:
        other.result()
    if errors:
        raise errors[min(errors)]
    return [results[at] for at in range(len(items))]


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
def alone(but_for_runs: bool = False) -> Iterator[None]:
    """Start no threads from this one, nor let BLAS, whose rounding would follow their number."""
    before = getattr(_this_thread, "threads", None)
    limiters = ExitStack()
    try:
        _this_thread.threads = _allowed_threads() if but_for_runs else 1
        with _changing_blas:
            for library in _blas_libraries():
                # A limit may hold for the whole process, and only the thread that set it can
                # lift it. So leave alone one that is in force, or that this thread cannot change.
                if _threads_of(library) > 1:
                    limiter = library.limit(limits=1)
                    if _threads_of(library) == 1:
                        limiters.enter_context(limiter)
        yield
    finally:
        _this_thread.threads = before
        with _changing_blas:
            limiters.close()


@cache
def _reuse_blocks() -> None:
    """Free one array of nearly 32 MB, the most that counts, untouched and so at no cost.

    glibc keeps freed memory only up to twice the largest piece that it has been given back. Until
    then it returns each block to the system, and paging the next one in takes longer than its sums.
    """
    np.empty(15 * BLOCK_CELLS)


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    found = ThreadpoolController().select(user_api="blas")
    return [found.select(filepath=library["filepath"]) for library in found.info()]


def _threads_of(library: Any) -> int:
    return library.lib_controllers[0].num_threads or 1


def _allowed_threads() -> int:
    """As many as BLAS may use, since that number already follows the user's limits."""
    if threads := getattr(_this_thread, "threads", None):
        return int(threads)
    if libraries := _blas_libraries():
        return min(map(_threads_of, libraries))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores or 1, max(1, int(setting))) if setting.isdigit() else cores or 1

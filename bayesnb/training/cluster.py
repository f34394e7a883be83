"""Dask DataFrames: each partition is summarised where it is, and only summaries travel."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from bayesnb import parallel
from bayesnb.frame.holders import as_table
from bayesnb.frame.table import Table
from bayesnb.training.cases import Rows
from bayesnb.training.sources import HEAD_ROWS, Source, naming, rows_of

Result = TypeVar("Result")


def is_dask_frame(data: object) -> bool:
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, getattr(module, "DataFrame", ()))


class Cluster(Source):
    def __init__(self, frame: Any) -> None:
        self._partitions = frame.to_delayed()

    def inspect(self, task: Callable[[Sequence[Table]], Result]) -> Result:
        count = 1
        while True:
            head = self._partitions[:count]
            is_all = len(head) == len(self._partitions)
            if found := _lazy(_inspect, task, is_all)(*head).compute():
                return found[0]  # type: ignore[no-any-return]
            count *= 4

    def reduce(
        self,
        task: Callable[[Rows], Result],
        merge: Callable[[Result, Result], Result],
        balanced: bool = False,
    ) -> Result:
        level = [
            (number, _lazy(_in_worker, f"partition {number}", partial(_of_frame, task))(partition))
            for number, partition in enumerate(self._partitions)
        ]
        while len(level) > 1:
            pairs = zip(level[::2], level[1::2], strict=False)
            level = [
                (
                    start,
                    _lazy(_in_worker, f"partition {middle} or one after it", merge)(left, right),
                )
                for (start, left), (middle, right) in pairs
            ] + level[len(level) // 2 * 2 :]
        return level[0][1].compute()  # type: ignore[no-any-return]


def map_partitions(frame: Any, predict: Callable[[Any], Any]) -> Any:
    """`predict` of each partition, lazily."""
    task = _Opaque(partial(_in_worker, "a partition", predict))
    return frame.map_partitions(task, meta=predict(frame._meta))


class _Opaque:
    """Keeps Dask from searching through, and rebuilding, the dataclasses bound in a task."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)


def _lazy(function: Callable[..., Any], *bound: Any) -> Any:
    import dask

    return dask.delayed(_Opaque(partial(function, *bound)), pure=False)


def _inspect(task: Callable[[Sequence[Table]], Result], is_all: bool, *frames: Any) -> list[Result]:
    if not is_all and sum(map(len, frames)) < HEAD_ROWS:
        return []
    return [task([as_table(frame) for frame in [x for x in frames if len(x)] or frames[:1]])]


def _of_frame(task: Callable[[Rows], Result], frame: Any) -> Result:
    return task(rows_of(frame))


def _in_worker(piece: str, task: Callable[..., Result], *arguments: Any) -> Result:
    # Dask already runs a task on every core that it was given.
    with naming(piece), parallel.alone():
        return task(*arguments)

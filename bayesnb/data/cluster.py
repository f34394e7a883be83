"""Dask DataFrames: each partition is summarised where it is, and only summaries travel."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from bayesnb.core import parallel
from bayesnb.data.containers import as_table
from bayesnb.data.head import HEAD_ROWS, Head, TooFewRows
from bayesnb.data.sources import Rows, Source, naming, rows_of

Result = TypeVar("Result")
Method = TypeVar("Method", bound=Callable[..., Any])


def is_dask_frame(data: object) -> bool:
    module = sys.modules.get("dask.dataframe")
    return module is not None and isinstance(data, getattr(module, "DataFrame", ()))


class Cluster(Source):
    def __init__(self, frame: Any) -> None:
        self._partitions = frame.to_delayed()

    def inspect(self, task: Callable[[Head], Result]) -> Result:
        found: list[Result] = []
        count = 1
        while not found:
            is_all = count >= len(self._partitions)
            found = _lazy(_inspect, task, is_all)(*self._partitions[:count]).compute()
            count *= 4
        return found[0]

    def reduce(
        self,
        task: Callable[[Rows], Result],
        merge: Callable[[Result, Result], Result],
        balanced: bool = False,
    ) -> Result:
        def tree(first: int, stop: int) -> Any:
            if stop - first == 1:
                leaf = _lazy(_in_worker, _piece(first, stop), partial(_of_frame, task))
                return leaf(self._partitions[first])
            middle = (first + stop) // 2
            branch = _lazy(_in_worker, _piece(middle, stop), merge)
            return branch(tree(first, middle), tree(middle, stop))

        result: Result = tree(0, len(self._partitions)).compute()
        return result


def _piece(first: int, stop: int) -> str:
    return f"partition {first}" if stop - first == 1 else f"partitions {first} to {stop - 1}"


def by_partition(method: Method) -> Method:
    """Lets a method whose first argument is ``newdata`` take a Dask DataFrame, lazily."""

    @wraps(method)
    def dispatch(self: Any, newdata: Any, *arguments: Any, **keywords: Any) -> Any:
        if not is_dask_frame(newdata):
            return method(self, newdata, *arguments, **keywords)
        return map_partitions(newdata, lambda frame: dispatch(self, frame, *arguments, **keywords))

    return cast(Method, dispatch)


def map_partitions(frame: Any, predict: Callable[[Any], Any]) -> Any:
    """`predict` of each partition, lazily."""
    task = _Opaque(partial(_in_worker, "a partition", predict))
    meta = predict(frame._meta)
    result = frame.map_partitions(task, meta=meta)
    # Rows that are labelled in a new way no longer fall between the frame's divisions.
    return result if meta.index.nlevels == 1 else result.clear_divisions()


class _Opaque:
    """Keeps Dask from searching through, and rebuilding, the dataclasses bound in a task."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)


def _lazy(function: Callable[..., Any], *bound: Any) -> Any:
    import dask

    return dask.delayed(_Opaque(partial(function, *bound)), pure=False)


def _inspect(task: Callable[[Head], Result], is_all: bool, *frames: Any) -> list[Result]:
    if not is_all and sum(map(len, frames)) < HEAD_ROWS:
        return []
    try:
        return [task(Head(map(as_table, [x for x in frames if len(x)] or frames[:1]), is_all))]
    except TooFewRows:
        return []


def _of_frame(task: Callable[[Rows], Result], frame: Any) -> Result:
    return task(rows_of(frame))


def _in_worker(piece: str, task: Callable[..., Result], *arguments: Any) -> Result:
    # Dask already runs a task on every core that it was given.
    with naming(piece), parallel.alone():
        return task(*arguments)

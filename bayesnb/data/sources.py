"""Where training rows come from: memory or a stream of chunks."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from bayesnb.core.arrays import Ints, Mask
from bayesnb.core.errors import DataError
from bayesnb.core.progress import tracked
from bayesnb.data.containers import as_table, is_contingency_table
from bayesnb.data.frames import FrameTable
from bayesnb.data.head import HEAD_ROWS, LONG_HEAD_ROWS, Head, TooFewRows
from bayesnb.data.table import Table

Result = TypeVar("Result")

_NO_ROWS = "The chunks hold no rows. Had the iterator already been read?"


@dataclass(frozen=True)
class Rows:
    """A table, with any labels and weights that go with it, and how many rows were dropped."""

    table: Table
    labels: Any = None
    weights: Any = None
    unlabelled: int = 0
    incomplete: int = 0

    def take(self, positions: Ints) -> Rows:
        labels, weights = (
            x if x is None else x.take(positions) for x in (self.labels, self.weights)
        )
        return replace(self, table=self.table.take(positions), labels=labels, weights=weights)

    def where(self, kept: Mask) -> Rows:
        return self if kept.all() else self.take(np.flatnonzero(kept))


class Source(ABC):
    can_repeat = True
    in_pieces = True

    @abstractmethod
    def inspect(self, task: Callable[[Head], Result]) -> Result:
        """`task` of the first pieces, or of all there is."""

    @abstractmethod
    def reduce(
        self,
        task: Callable[[Rows], Result],
        merge: Callable[[Result, Result], Result],
        balanced: bool = False,
    ) -> Result:
        """One pass. Merges must form a `balanced` tree if each of them loses a little."""


class Memory(Source):
    in_pieces = False

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def inspect(self, task: Callable[[Head], Result]) -> Result:
        return task(Head([self.rows.table], is_all=True))

    def reduce(
        self,
        task: Callable[[Rows], Result],
        merge: Callable[[Result, Result], Result],
        balanced: bool = False,
    ) -> Result:
        return task(self.rows)


def rows_of(data: Any) -> Rows:
    """The rows of any data in memory; a contingency table's counts are their weights."""
    return Rows(as_table(data), weights=data.to_numpy() if is_contingency_table(data) else None)


@contextmanager
def naming(piece: str) -> Iterator[None]:
    """Start any complaint about the data with the piece that it is about."""
    try:
        yield
    except DataError as error:
        raise DataError(f"In {piece}: {error}") from error.__cause__


class Chunks(Source):
    """An iterable of frames, or a function that returns one."""

    def __init__(self, chunks: Any, progress: bool) -> None:
        self._open: Callable[[], Iterable[Any]] = chunks if callable(chunks) else lambda: chunks
        self.can_repeat = not (isinstance(chunks, Iterator) or hasattr(chunks, "read_next_batch"))
        self._progress = progress
        self._head: deque[Rows] = deque()
        self._rest: Iterator[Any] | None = None
        self._n_rows: int | None = None

    def _read(self) -> Iterator[Any]:
        chunks = self._open()
        is_whole = (
            hasattr(chunks, "columns")
            or isinstance(chunks, Mapping)
            or not isinstance(chunks, Iterable)
        )
        return iter([chunks] if is_whole else chunks)

    def inspect(self, task: Callable[[Head], Result]) -> Result:
        try:
            return task(self._first(HEAD_ROWS))
        except TooFewRows:
            return task(self._first(LONG_HEAD_ROWS))

    def _first(self, wanted: int) -> Head:
        """The chunks that are read here are kept for the next pass."""
        self._rest = self._rest or self._read()
        count = sum(rows.table.n_rows for rows in self._head)
        while count < wanted:
            if self._head and isinstance(last := self._head[-1].table, FrameTable):
                # A reader may refill one frame.
                self._head[-1] = replace(self._head[-1], table=last.detached())
            if (chunk := next(self._rest, None)) is None:
                break
            self._head.append(rows_of(chunk))
            count += self._head[-1].table.n_rows
        if not count:
            raise DataError(_NO_ROWS)
        return Head((x.table for x in self._head if x.table.n_rows), is_all=count < wanted)

    def _next_pass(self) -> Iterator[Rows]:
        rest, self._rest = self._rest or self._read(), None
        while self._head:
            yield self._head.popleft()
        yield from map(rows_of, rest)

    def reduce(
        self,
        task: Callable[[Rows], Result],
        merge: Callable[[Result, Result], Result],
        balanced: bool = False,
    ) -> Result:
        stack: list[Result] = []
        count = filled = 0
        chunks = self._next_pass()
        for number in tracked(itertools.count(1), "chunks", self._progress):
            # The last chunk is let go before the next is read, so only one is in memory.
            rows = None
            if (rows := next(chunks, None)) is None:
                break
            if not rows.table.n_rows:
                continue
            count, filled = count + rows.table.n_rows, filled + 1
            with naming(f"chunk {number}"):
                stack.append(task(rows))
                # A balanced stack holds one result for each binary digit of the chunk count.
                while len(stack) > (filled.bit_count() if balanced else 1):
                    stack[-2:] = [merge(*stack[-2:])]
        if self._n_rows not in (None, count):
            raise DataError(
                f"The chunks gave {self._n_rows:,} rows on one pass and {count:,} on the next. "
                "They must give the same rows each time that they are read."
            )
        if not stack:
            raise DataError(_NO_ROWS)
        self._n_rows = count
        while len(stack) > 1:
            stack[-2:] = [merge(*stack[-2:])]
        return stack[0]

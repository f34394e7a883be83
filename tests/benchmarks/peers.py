"""The contenders: a Python one runs here, an R one in its own process on the same numbers.

A peer's `tolerance` is how far a `share` of its answer may lie from ours. None marks another
method for the same task, whose answer is its own.

Once it has `entered`, a contender gives the `seconds` of one turn at a step and the peak
`megabytes` of that step, and in the end the start of its `answer`. Step 1, if any, predicts.
"""

import json
import os
import shutil
import subprocess
import tempfile
import tracemalloc
from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.measure import CHECKED_ROWS, TURN_SECONDS, turn

# Past this many rows each prediction starts from a fresh fit, and so pays for any tables.
_FRESH_FIT_ROWS = 10_000


@cache
def rscript(package="naivebayes"):
    """The first Rscript that has `package`, of those in BAYESNB_RSCRIPT or else on the path."""
    listed = os.environ.get("BAYESNB_RSCRIPT") or shutil.which("Rscript") or ""
    check = f"library(jsonlite); library({'base' if package == 'R' else package})"
    for path in filter(None, listed.split(os.pathsep)):
        if subprocess.run([path, "-e", check], capture_output=True).returncode == 0:
            return path
    return None


@dataclass(frozen=True)
class Python:
    """`run` takes `view(data)`, made untimed. `predict`, if any, takes its result and new rows."""

    name: str
    run: Callable
    predict: Callable | None = None
    tolerance: float | None = 1e-9
    view: Callable = lambda data: data
    share: float = 1
    is_available = True

    def entered(self, data, new_rows):
        return nullcontext(_Here(self, self.view(data), new_rows))


class _Here:
    def __init__(self, contender, data, new_rows):
        self._contender, self._data, self._results = contender, data, {}
        if contender.predict:
            self._new = data.x if new_rows is None else data.x[:new_rows]

    def _step(self, step):
        own = self._contender
        if not step:
            return own.run, lambda: (self._data,)
        refit = own.name == "bayesnb" and self._new.shape[0] > _FRESH_FIT_ROWS
        return own.predict, lambda: (own.run(self._data) if refit else self._results[0], self._new)

    def seconds(self, step):
        self._results[step] = None
        seconds, self._results[step] = turn(*self._step(step))
        return seconds

    def megabytes(self, step):
        call, setup = self._step(step)
        arguments = setup()
        tracemalloc.start()
        try:
            call(*arguments)
            return tracemalloc.get_traced_memory()[1] / 1e6
        finally:
            tracemalloc.stop()

    def answer(self):
        return np.asarray(self._results[max(self._results)], dtype=float)[:CHECKED_ROWS]


@dataclass(frozen=True)
class R:
    """R code that sees the frame `d`, `x`, its matrix `X`, `y`, and then `fit`, `new` and `New`."""

    name: str
    run: str
    predict: str | None = None
    tolerance: float | None = 1e-9
    share: float = 1

    @property
    def is_available(self):
        return rscript(self.name) is not None

    @contextmanager
    def entered(self, data, new_rows):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            with open(folder / "cells.bin", "wb") as cells:
                columns = [_write(column, cells) for _, column in data.frame.items()]
            job = {
                "package": "base" if self.name == "R" else self.name,
                "columns": columns,
                "rows": len(data.frame),
                "new_rows": new_rows or len(data.frame),
                "checked_rows": CHECKED_ROWS,
                "seconds": TURN_SECONDS,
                "steps": [step for step in (self.run, self.predict) if step],
            }
            (folder / "job.json").write_text(json.dumps(job))
            command = [rscript(self.name), Path(__file__).with_name("peer.R"), folder]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            with subprocess.Popen(command, text=True, **pipes) as process:
                yield _InR(process)


class _InR:
    def __init__(self, process):
        self._process = process
        # Loading its data must not overlap another's turn.
        self._ask("ready")

    def _ask(self, request, step=0):
        print(request, step + 1, file=self._process.stdin, flush=True)
        if not (reply := self._process.stdout.readline()):
            raise RuntimeError(f"R stopped when asked for {request}.")
        return json.loads(reply)

    def seconds(self, step):
        return self._ask("seconds", step)[0]

    def megabytes(self, step):
        return self._ask("megabytes", step)[0]

    def answer(self):
        return self._ask("answer")


def _write(column, file):
    if pd.api.types.is_numeric_dtype(column):
        column.to_numpy(dtype=float).tofile(file)
        return {"name": column.name, "kind": "count" if column.dtype.kind == "i" else "number"}
    factor = column.astype("category").cat
    np.where(factor.codes < 0, np.nan, factor.codes).astype(float).tofile(file)
    kind = "factor" if isinstance(column.dtype, pd.CategoricalDtype) else "text"
    return {"name": column.name, "kind": kind, "levels": list(map(str, factor.categories))}

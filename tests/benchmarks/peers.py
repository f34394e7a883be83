"""The contenders: a Python one runs here, an R one in its own process on the same numbers.

A peer's `tolerance` is how far a `share` of its answer may lie from ours. None marks another
method for the same task, whose answer is its own.
"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.measure import CHECKED_ROWS, LONG_SECONDS, SECONDS, Measure, measure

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

    def compete(self, data, new_rows, memory):
        """A measure of each step, and the start of the answer."""
        data = self.view(data)
        first, answer = measure(lambda: self.run(data), memory=memory)
        measures = [first]
        if self.predict:
            fit, new = answer, data.x if new_rows is None else data.x[:new_rows]
            refit = self.name == "bayesnb" and new.shape[0] > _FRESH_FIT_ROWS
            second, answer = measure(
                self.predict, lambda: (self.run(data) if refit else fit, new), memory
            )
            measures.append(second)
        return measures, np.asarray(answer, dtype=float)[:CHECKED_ROWS]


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

    def compete(self, data, new_rows, memory):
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
                "seconds": [SECONDS, LONG_SECONDS],
                "memory": memory,
                "steps": [step for step in (self.run, self.predict) if step],
            }
            (folder / "job.json").write_text(json.dumps(job))
            script = Path(__file__).with_name("peer.R")
            subprocess.run([rscript(self.name), script, folder], check=True)
            result = json.loads((folder / "result.json").read_text())
        return [Measure(*pair) for pair in result["measures"]], result["answer"]


def _write(column, file):
    if pd.api.types.is_numeric_dtype(column):
        column.to_numpy(dtype=float).tofile(file)
        return {"name": column.name, "kind": "count" if column.dtype.kind == "i" else "number"}
    factor = column.astype("category").cat
    np.where(factor.codes < 0, np.nan, factor.codes).astype(float).tofile(file)
    kind = "factor" if isinstance(column.dtype, pd.CategoricalDtype) else "text"
    return {"name": column.name, "kind": kind, "levels": list(map(str, factor.categories))}

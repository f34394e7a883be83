"""The contenders: a Python one runs here, an R one in its own process on the same numbers."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks import measure as settings
from tests.benchmarks.measure import CHECKED_ROWS, Measure, measure

# Past this many rows each prediction starts from a fresh fit, and so pays for any tables.
_FRESH_FIT_ROWS = 10_000


def rscript():
    return os.environ.get("BAYESNB_RSCRIPT") or shutil.which("Rscript")


@dataclass(frozen=True)
class Python:
    """`run` takes `view(data)`, made untimed. `predict`, if any, takes its result and new rows."""

    name: str
    run: Callable
    predict: Callable | None = None
    tolerance: float = 1e-9
    view: Callable = lambda data: data
    is_available = True

    def answer(self, data, new_rows):
        data = self.view(data)
        result = self.run(data)
        if self.predict:
            result = self.predict(result, data.x[: min(new_rows, CHECKED_ROWS)])
        return np.asarray(result, dtype=float)[:CHECKED_ROWS]

    def measures(self, data, new_rows):
        data = self.view(data)
        found = [measure(lambda: self.run(data))]
        if self.predict:
            fit, new = self.run(data), data.x[:new_rows]
            refit = new_rows > _FRESH_FIT_ROWS and self.name == "bayesnb"
            found.append(measure(self.predict, lambda: (self.run(data) if refit else fit, new)))
        return found

    def compete(self, data, new_rows, check):
        check(self.answer(data, new_rows))
        return self.measures(data, new_rows)


@dataclass(frozen=True)
class R:
    """R code that sees the frame `d`, `x`, its matrix `X`, `y`, and then `fit`, `new` and `New`."""

    name: str
    run: str
    predict: str | None = None
    tolerance: float = 1e-9

    @property
    def is_available(self):
        return rscript() is not None

    def compete(self, data, new_rows, check):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            with open(folder / "cells.bin", "wb") as cells:
                columns = [_write(column, cells) for _, column in data.frame.items()]
            job = {
                "columns": columns,
                "rows": len(data.frame),
                "new_rows": new_rows,
                "checked_rows": CHECKED_ROWS,
                "seconds": settings.SECONDS,
                "steps": [step for step in (self.run, self.predict) if step],
            }
            (folder / "job.json").write_text(json.dumps(job))
            subprocess.run([rscript(), Path(__file__).with_name("peer.R"), folder], check=True)
            result = json.loads((folder / "result.json").read_text())
        check(result["answer"])
        return [Measure(*pair) for pair in result["measures"]]


def _write(column, file):
    if pd.api.types.is_numeric_dtype(column):
        column.to_numpy(dtype=float).tofile(file)
        return {"name": column.name, "kind": "count" if column.dtype.kind == "i" else "number"}
    factor = column.astype("category").cat
    np.where(factor.codes < 0, np.nan, factor.codes).astype(float).tofile(file)
    kind = "factor" if isinstance(column.dtype, pd.CategoricalDtype) else "text"
    return {"name": column.name, "kind": kind, "levels": list(factor.categories)}

"""Fits from Parquet files larger than the memory used."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

import bayesnb as nb
from tests.benchmarks.data import Shape, make
from tests.benchmarks.measure import require_agreement, seconds_of

ROWS, FILE_ROWS = 20_000_000, 250_000
HEADER = ["Family", "Rows", "Source", "Seconds", "Peak MB", "Read + in memory", "Ratio"]


def write(folder, rows):
    frame = make(Shape(rows=2_000_000)).frame
    for number in range(rows // FILE_ROWS):
        frame.sample(FILE_ROWS, random_state=number).to_parquet(
            folder / f"{number:05}.parquet", index=False, use_dictionary=["y"]
        )


def answer(fit, files):
    return fit.predict(pd.read_parquet(files[0])[:500], "raw")


def in_memory(files, kernel):
    """Seconds a row, and the answer."""
    frame = pd.concat(map(pd.read_parquet, files))
    (seconds,) = seconds_of(lambda: nb.naive_bayes("y ~ .", frame, kernel=kernel))
    return seconds / len(frame), answer(nb.naive_bayes("y ~ .", frame, kernel=kernel), files)


def in_chunks(files, kernel):
    """Seconds in all, seconds of those spent reading, peak megabytes, and the answer."""
    import resource

    reading = []

    def read(file):
        start = time.perf_counter()
        frame = pd.read_parquet(file)
        reading.append(time.perf_counter() - start)
        return frame

    start = time.perf_counter()
    fit = nb.naive_bayes("y ~ .", map(read, files), kernel=kernel, progress=False)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    return seconds, sum(reading), peak, answer(fit, files)


def on_dask(files, kernel):
    import dask.dataframe
    from distributed import Client

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=2, **options):
        nb.naive_bayes("y ~ .", dask.dataframe.read_parquet(files[:4]))
        start = time.perf_counter()
        fit = nb.naive_bayes("y ~ .", dask.dataframe.read_parquet(files), kernel=kernel)
        return time.perf_counter() - start, answer(fit, files)


def apart(function, *arguments):
    """In a new process, whose peak memory is its own; a spawned one would inherit ours."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def _rows_of_table(files):
    tenth = files[: len(files) // 10]
    for family, kernel in (("normal", False), ("kernel", True)):
        rate, whole = apart(in_memory, tenth, kernel)
        for part in (tenth, files):
            rows = len(part) * FILE_ROWS
            seconds, reading, peak, streamed = apart(in_chunks, part, kernel)
            least = reading + rate * rows
            if part is tenth:
                require_agreement("chunks", whole, streamed, 0.01 if kernel else 1e-9)
            figures = [f"{seconds:.1f}", f"{peak:.0f}", f"{least:.1f}", f"{seconds / least:.2f}"]
            yield [family, f"{rows:,}", "chunks", *figures]
        seconds, spread = apart(on_dask, files, kernel)
        require_agreement("Dask", streamed, spread, 0.01 if kernel else 1e-9)
        yield [family, f"{rows:,}", "Dask", f"{seconds:.1f}", "", "", ""]


def rows_of_table(rows=ROWS):
    """Each row takes 160 bytes of temporary disk."""
    with tempfile.TemporaryDirectory() as name:
        apart(write, Path(name), rows)
        yield from _rows_of_table(sorted(Path(name).iterdir()))

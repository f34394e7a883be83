"""A call leaves the process as it found it. Each case runs in a process of its own."""

import os
import subprocess
import sys

import pytest

from bayesnb.core import parallel

PRELUDE = """
import multiprocessing, random, threading
from concurrent.futures import ThreadPoolExecutor
import numpy as np, pandas as pd, bayesnb as nb
from threadpoolctl import threadpool_info, threadpool_limits
from bayesnb.core import parallel, progress

x = np.random.default_rng(0).normal(size=(60_000, 12))
y = np.arange(len(x)) % 3

def blas():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}

def limit_works():
    with threadpool_limits(1):
        return blas() <= {1}

def state():
    with ThreadPoolExecutor(1) as other:
        limits_work = other.submit(limit_works).result(), limit_works()
    method = multiprocessing.get_start_method(allow_none=True)
    seeds = random.getstate(), np.random.get_state()[1].tolist()
    return blas(), limits_work, threading.enumerate(), method, np.geterr(), seeds

before = state()
"""
CALLS = {
    "a large fit": "nb.naive_bayes(x, y).predict(x)",
    "concurrent predictions": """
fit = nb.naive_bayes(x, y)
pool = ThreadPoolExecutor(4)
list(pool.map(lambda i: fit.predict(x[: 25_000 + 2_000 * (i % 17)]), range(40)))
assert state()[:2] == before[:2], "while the pool's threads live"
pool.shutdown()
""",
    "overlapping tasks, the first to start ending first": """
first, second = parallel.alone(), parallel.alone()
with ThreadPoolExecutor(1) as a, ThreadPoolExecutor(1) as b:
    a.submit(first.__enter__).result(), b.submit(second.__enter__).result()
    assert blas() <= {1}
    a.submit(first.__exit__, None, None, None).result()
    b.submit(second.__exit__, None, None, None).result()
    assert state()[:2] == before[:2]
""",
    "a task that outlasts another thread's limit": """
task = parallel.alone()
with ThreadPoolExecutor(1) as other:
    with threadpool_limits(3):
        other.submit(task.__enter__).result()
        owned = blas() == {3}
    other.submit(task.__exit__, None, None, None).result()
# Before threadpoolctl had owners, no thread could tell that the limit was another's.
before = before if owned else state()
""",
    "a failure in a thread": """
x[-1, -1] = np.inf
try:
    nb.naive_bayes(x, y)
except nb.DataError:
    pass
""",
    "Dask tasks, which leave BLAS one thread": """
import dask, dask.dataframe as dd
seen = set()
def spy(values):
    seen.update(blas())
    return values
frame = dd.from_pandas(nb.datasets.iris(), 3)
before = state()
with ThreadPoolExecutor(1) as pool, dask.config.set(pool=pool):
    nb.naive_bayes("Species ~ spy(Petal.Width)", frame)
assert seen <= {1}, seen
""",
    "progress bars": """
progress.SILENT_SECONDS = 0
iris = nb.datasets.iris()
nb.cross_validate("Species ~ .", iris, 3), nb.naive_bayes("Species ~ .", [iris, iris])
""",
}


@pytest.mark.parametrize("name", CALLS)
def test_the_process_is_as_it_was(name, child_environment):
    script = f"{PRELUDE}\n{CALLS[name]}\nassert state() == before, (state()[:5], before[:5])"
    environment = child_environment | {"OPENBLAS_NUM_THREADS": "2"}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


@pytest.mark.parametrize(("setting", "threads"), [("", 3), ("2", 2), ("64", 3), ("0", 1)])
def test_without_a_visible_blas_threads_follow_affinity(setting, threads, monkeypatch):
    monkeypatch.setattr(parallel, "_blas_libraries", list)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 5, 9}, raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert parallel._allowed_threads() == threads

"""Past a limit, input is refused before it can use much memory or time."""

import subprocess
import sys

import pytest

# Each is a call and the words that its refusal must have.
PAST_A_LIMIT = [
    ("nb.naive_bayes('y ~ ' + 'x + ' * 5_000_000 + 'x', d)", "characters in the formula"),
    ("nb.naive_bayes('y ~ ' + '(' * 100_000 + 'x' + ')' * 100_000, d)", "nesting"),
    ("nb.naive_bayes('y ~ ' + 'log(' * 51 + 'x' + ')' * 51, d)", "nesting"),
    ("nb.naive_bayes('y ~ I(' + '-' * 1500 + 'x)', d)", "one term"),
    ("nb.naive_bayes('y ~ ' + ':'.join(f'(I(x+{k})+I(i+{k}))' for k in range(40)), d)", "terms"),
    ("nb.naive_bayes('i ~ x', d)", "classes"),
    ("nb.naive_bayes('y ~ a:b', d)", "levels in 'a:b'"),
    ("nb.naive_bayes('y ~ cut(x, 1e12)', d)", "bins"),
    ("nb.families.binned(10**12)", "bins"),
    ("nb.naive_bayes('a ~ factor(i)', d[:200_000])", "cells"),
    ("nb.qda('y ~ factor(i)', d[:100_000])", "covariances"),
    ("nb.naive_bayes('a ~ x', d).explain(d)", "contributions"),
    ("nb.confusion_matrix(d.i[:100_000], d.i[:100_000])", "cells|classes"),
    ("nb.load('large.json')", "bytes"),
]
SCRIPT = """
import re, resource
import numpy as np, pandas as pd, bayesnb as nb

i = np.arange(1_100_000)
a, b = pd.Categorical(i % 1000), pd.Categorical(i // 1000)
d = pd.DataFrame({"y": i % 2, "x": i / 7, "i": i, "a": a, "b": b})
with open("large.json", "wb") as file:
    file.truncate(10**9 + 1)
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
in_use = 1024 * int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_DATA, (in_use + 400_000_000,) * 2)
for call, words in CASES:
    try:
        eval(call)
    except nb.DataError as error:
        assert re.search(f"Too many .*({words}).*limit", str(error)), (call, error)
        print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_limit_refuses_under_a_cap_on_memory_and_time(tmp_path, child_environment):
    script = SCRIPT.replace("CASES", repr(PAST_A_LIMIT))
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=child_environment, capture_output=True
    )
    assert run.stdout.split() == [b"refused"] * len(PAST_A_LIMIT), run.stderr.decode()

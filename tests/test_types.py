"""What mypy makes of a user's program."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.test_architecture import public_objects

PROGRAM = """
import numpy as np
import pandas as pd
import bayesnb as nb
from bayesnb import r

d = pd.DataFrame()
fit = nb.naive_bayes("y ~ .", d, prior={"a": 0.5}, kernel=True, bw="SJ", na_action="omit")
fit = nb.naive_bayes(np.zeros((2, 2)), [0, 1], family={"n": "poisson", "x": nb.families.kde()})
fit = nb.naive_bayes("y ~ .", lambda: [d], prior=[0.2, 0.8], calibrate=True, weights="w")
posterior: pd.DataFrame = fit.predict({"x": 1}, "raw")
parts: pd.DataFrame = nb.load("fit.json").explain(d)
scaling: pd.DataFrame = nb.lda(x=d, y=d["y"], subset=d["x"] > 0).scaling
parents = dict(nb.tan("y ~ .", d, root="x").parents)
weights: float = nb.auto_bayes("y ~ .", d, pairs=False).term_weights.sum()
auc: float = nb.roc(posterior, d["y"], "yes").auc
table: pd.DataFrame = nb.confusion_matrix(fit.predict(d), d["y"]).table
scores: pd.DataFrame = nb.cross_validate("y ~ .", d, "loo", method=nb.qda).scores
best: nb.Fit = nb.tune("y ~ .", d, {"laplace": [0, 1]}, metric="auc").best
r.predict(r.NaiveBayes("y ~ .", d, usekernel=True), d)
nb.plot_regions(fit, d).savefig("regions.png")

nb.naive_bayes("y ~ .", d, na_action="omitt")  # wrong
nb.naive_bayes("y ~ .", d, kernel="gausian")  # wrong
nb.naive_bayes("y ~ .", d, family="poison")  # wrong
nb.naive_bayes("y ~ .", d, prior="even")  # wrong
nb.naive_bayes("y ~ .", d, fL=1)  # wrong
nb.lda("y ~ .", d, wieghts="w")  # wrong
nb.qda("y ~ .", 3)  # wrong
nb.cross_validate("y ~ .", d, method="lad")  # wrong
fit.predict(d, "posterior")  # wrong
classes: pd.DataFrame = fit.predict(d)  # wrong
"""


def test_mypy_flags_the_wrong_lines_and_no_others(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "program.py"]
    output = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True
    ).stdout
    flagged = {int(line) for line in re.findall(r"program\.py:(\d+): error", output)}
    wrong = {n for n, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert flagged == wrong, output


def test_few_public_parameters_take_anything():
    functions = [
        own
        for _, found in public_objects()
        for name, own in (vars(found).items() if inspect.isclass(found) else [("", found)])
        if inspect.isfunction(own) and not name.startswith("_")
    ]
    hints = [
        (function.__qualname__, parameter.name, str(parameter.annotation))
        for function in functions
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    untyped = [hint for hint in hints if hint[2] in ("Any", "typing.Any", "object")]
    assert len(untyped) < 0.1 * len(hints), untyped

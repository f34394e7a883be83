"""Errors, word for word. After a deliberate change: python -m tests.test_messages"""

from pathlib import Path

import numpy as np
import pandas as pd

import bayesnb as nb

SNAPSHOT = Path(__file__).with_name("messages.txt")
DATA = pd.DataFrame({"y": list("aaabbb"), "x": [1, 2, 4, 6, 7, 9.5], "z": [3, 1, 2, 5, 9, 4]})
DATA = DATA.assign(f=list("uuvuvv"), g=list("pqpqpq"))
NAMES = vars(nb) | {"np": np, "d": DATA, "fit": nb.naive_bayes("y ~ x + f", DATA)}


def outcome(call):
    try:
        eval(call, NAMES)
    except (TypeError, ValueError, KeyError) as error:
        return f"{type(error).__name__}: {error}"
    return "no error"


def entries():
    return [x.split("\n", 1) for x in SNAPSHOT.read_text(encoding="utf-8").strip().split("\n\n")]


def test_each_bad_call_gets_its_message():
    assert [[call, outcome(call)] for call, _ in entries()] == entries()


if __name__ == "__main__":
    text = "\n\n".join(f"{call}\n{outcome(call)}" for call, _ in entries())
    SNAPSHOT.write_text(text + "\n", encoding="utf-8")

"""Files changed at random and signed again: nothing but DataError comes out."""

import contextlib
import copy
import random

import numpy as np
import pytest

import bayesnb as nb
from tests.catalogue import allow_warnings
from tests.storage.examples import NAMES, NEW, OWN, example
from tests.storage.support import saved, write_signed
from tests.support import close

TRIALS = 40
STRANGE = [
    *(None, True, 0, -1, 2, 0.5, -0.5, 1e308, 1e-320, 10**400, "", "x", "f", "number", "factor"),
    *([], [[]], [1, 2], {}, {"float": ["nan"]}, {"float": ["inf"]}, {"mapping": [[], []]}),
    *("cut(x)", {"object": [0]}, {"enum": ["a", "b"]}, {"type": "own", "name": "kde"}),
]


def places(node):
    """Each container and key in a document, but only the start of a long list."""
    for key in list(node) if isinstance(node, dict) else range(min(len(node), 4)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def mutated(document, chance):
    document = copy.deepcopy(document)
    every = list(places(document["model"]))
    (node, key), (other, other_key) = chance.choice(every), chance.choice(every)
    match chance.choice(["strange", "strange", "graft", "delete", "nudge", "nudge"]), node[key]:
        case "graft", _:
            node[key] = copy.deepcopy(other[other_key])
        case "delete", _:
            del node[key]
        case "nudge", float():
            node[key] *= chance.choice([0, -1, 2, 1e200, 1e-200])
        case "nudge", [first, *_]:
            node[key].append(first)
        case _:
            node[key] = chance.choice(STRANGE)
    return document


@allow_warnings
@pytest.mark.parametrize("name", NAMES)
def test_a_changed_file_is_refused_or_predicts(name, tmp_path):
    path, chance = tmp_path / "fit.json", random.Random(name)
    document, loaded = saved(example(name), path), 0
    for _ in range(TRIALS):
        write_signed(path, mutated(document, chance))
        with contextlib.suppress(nb.DataError):
            fit = nb.load(path, **OWN)
            loaded += 1
            posterior = fit.predict(NEW, type="raw")
            close(posterior.sum(axis=1, skipna=False), np.ones(len(NEW)))
            assert fit.predict(NEW).notna().all()
    assert 0 < loaded < TRIALS

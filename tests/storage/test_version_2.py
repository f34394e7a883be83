"""Files and a pickle in format 2, which every release must open, and what they answered."""

import json
import pickle

import pytest

import bayesnb as nb
from tests.catalogue import allow_warnings
from tests.storage.examples import HERE, OWN, answers
from tests.storage.support import tolerance
from tests.support import close

ANSWERS = json.loads((HERE / "version_2_answers.json").read_text())


@allow_warnings
@pytest.mark.parametrize("file", [*(f"{name}.json" for name in ANSWERS), "own_code.pickle"])
def test_it_opens_whole(file):
    path = HERE / "version_2" / file
    fit = nb.load(path, **OWN) if path.suffix == ".json" else pickle.loads(path.read_bytes())
    got, want = answers(fit), ANSWERS[path.stem]
    assert (got["type"], got["call"]) == (want["type"], want["call"])
    for key in "posteriors", "updated":
        close(got[key], want[key], tolerance(fit))

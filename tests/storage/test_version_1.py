"""Files in format 1, which every release must open, and what they answered when saved."""

import json
from pathlib import Path

import pandas as pd
import pytest

import bayesnb as nb
from tests.catalogue import varied
from tests.storage.support import tolerance, write_signed
from tests.support import close

FOLDER = Path(__file__).with_name("version_1")
ANSWERS = json.loads(FOLDER.with_name("version_1_answers.json").read_text())
NEW = pd.read_csv(FOLDER / "new.csv")


@pytest.mark.parametrize("name", ANSWERS)
def test_it_opens_whole(name):
    fit, saved = nb.load(FOLDER / f"{name}.json"), ANSWERS[name]
    assert (type(fit).__name__, fit.call) == (saved["type"], saved["call"])
    assert (list(map(repr, fit.levels)), fit.counts.tolist()) == (saved["levels"], saved["counts"])
    close(fit.predict(NEW, "raw"), saved["posteriors"], min(tolerance(fit), 2e-4))


@pytest.mark.parametrize("name", ["gaussian", "kde", "binned", "joint_factor", "qda"])
def test_it_takes_more_rows(name):
    assert nb.load(FOLDER / f"{name}.json").update(varied(50).dropna()[:40]).counts.sum() == (
        sum(ANSWERS[name]["counts"]) + 40
    )


def test_an_empty_array_cannot_claim_a_vast_shape(tmp_path):
    document = json.loads((FOLDER / "gaussian.json").read_text())
    document["model"]["digest"]["Digest"]["counts"] = {"array": [[9999, 9999, 0], []]}
    write_signed(tmp_path / "fit.json", document)
    with pytest.raises(nb.DataError, match="impossible shape"):
        nb.load(tmp_path / "fit.json")

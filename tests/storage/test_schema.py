"""The keys that we write are those of this version's files, and its manual names them all."""

import dataclasses
import inspect
import json
import pickle
import re

import pytest

import bayesnb as nb
from bayesnb.families.listed import BY_NAME
from bayesnb.loading import RESULTS
from bayesnb.model.spec import Spec
from bayesnb.model.term import Term
from bayesnb.model.training_summary import TrainingSummary
from bayesnb.storage import adaptive_schema, schema
from bayesnb.storage.codecs import Record
from bayesnb.storage.values import FORMS
from tests.catalogue import allow_warnings
from tests.storage.examples import HERE, NAMES, OWN, answers, example
from tests.storage.support import saved

CHOICES = schema.FAMILIES.records | schema.SUMMARIES.records
NAMED = [*vars(schema).values(), *vars(adaptive_schema).values()]
RECORDS = [*CHOICES.values(), *(x for x in NAMED if isinstance(x, Record))]
# Fields that only a summary still being merged has.
TRANSIENT = {"pending"}


def keys(node, place=""):
    """Each key, with the key or the type of the object that has it."""
    if isinstance(node, list):
        return {key for member in node for key in keys(member, place)}
    if not isinstance(node, dict) or node.keys() <= {"float"}:
        return set()
    here = node.get("type", place)
    return {pair for key, x in node.items() for pair in {(here, key), *keys(x, key)}}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return [saved(example(name), tmp_path_factory.mktemp("files") / "fit.json") for name in NAMES]


@pytest.fixture(scope="module")
def released():
    folder = HERE / f"version_{schema.FORMAT_VERSION}"
    return [json.loads(path.read_text()) for path in folder.glob("*.json")]


def test_a_new_key_needs_a_new_version(written, released):
    """A key that went would stop the released files from opening."""
    assert keys(written) - keys(released) == set(), "see the end of vignettes/model-file.rst"
    listed = {key for record in RECORDS for key in record.keys}
    assert listed - {key for _, key in keys(released)} == set()


def test_the_files_have_every_result_family_and_summary(released):
    assert {file["model"]["result"] for file in released} == set(RESULTS)
    assert {place for place, key in keys(released) if key == "type"} == {*CHOICES, "own"}
    assert set(BY_NAME.values()) <= set(schema.FAMILIES.tags)


def test_no_field_is_left_out():
    for record in RECORDS:
        fields = set(inspect.signature(record.kind).parameters)
        assert {name for name, _ in record.keys.values()} == fields - TRANSIENT, record.kind
    # These three are spread over the document by hand.
    assert len(dataclasses.fields(Spec)) == len(dataclasses.fields(TrainingSummary)) == 7
    assert len(Term._fields) == 6


def test_the_manual_names_every_key_and_type(released, pytestconfig):
    manual = (pytestconfig.rootpath / "vignettes" / "model-file.rst").read_text("utf-8")
    names = {key for place, key in keys(released) if key != "shift"}
    names |= {*CHOICES, *RESULTS, *(form.tag for form in FORMS.values())}
    assert names - set(re.findall(r"``(\w+)``", manual)) == set()


@allow_warnings
@pytest.mark.parametrize("name", NAMES)
def test_each_kind_of_model_comes_back_whole(name, tmp_path):
    fit = example(name)
    fit.save(tmp_path / "fit.json")
    for back in nb.load(tmp_path / "fit.json", **OWN), pickle.loads(pickle.dumps(fit)):
        assert back._model.spec == fit._model.spec
        assert (repr(back), answers(back)) == (repr(fit), answers(fit))
        assert back.tidy().equals(fit.tidy())

"""Pickles from 0.1.0, which every release must open, and those written from now on."""

import copy
import json
import pickle
import pickletools
import sys
import tarfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import joblib
import pandas as pd
import pytest
from scipy import special

import bayesnb as nb
from tests.catalogue import allow_warnings, varied
from tests.storage.labels import Colour, labelled
from tests.storage.support import exponential, half, tolerance
from tests.support import close

HERE = Path(__file__).parent
DATA, NEW = varied(60), pd.read_csv(HERE / "version_1" / "new.csv")
FUNCTIONS = {"half": half, "third": lambda x: x / 3, "special.expit": special.expit}
OWN = {"functions": FUNCTIONS | {"Colour": Colour}, "families": [exponential]}


@cache
def archive(name):
    with tarfile.open(HERE / "pickles_0_1_0" / f"{name}.tar.xz") as opened:
        return {member.name: opened.extractfile(member).read() for member in opened}


def answers(name):
    return json.loads(archive(name)["answers.json"])


@pytest.fixture
def load(tmp_path):
    def loaded(content, **own):
        (tmp_path / "fit.pkl").write_bytes(content)
        return nb.load(tmp_path / "fit.pkl", **own)

    return loaded


@allow_warnings
@pytest.mark.parametrize("made_with", ["pandas2", "pandas3"])
@pytest.mark.parametrize("name", answers("pandas3"))
def test_a_pickle_from_0_1_0_opens_whole(name, made_with, load):
    want = answers(made_with)[name]
    new = labelled(name.removeprefix("labels ")) if name.startswith("labels") else NEW
    new = NEW[["n", "m"]].fillna(0).to_numpy() if name == "sparse" else new
    more = (new, NEW["y"]) if name in ("x_and_y", "sparse") else (new,)
    pickles = [x for file, x in archive(made_with).items() if file.startswith(f"{name}.")]
    assert pickles
    for content in pickles:
        fit = load(content, **OWN)
        assert (type(fit).__name__, fit.call, fit.nobs) == (
            want["type"],
            want["call"],
            want["nobs"],
        )
        assert (list(map(str, fit.levels)), fit.counts.tolist()) == (want["levels"], want["counts"])
        if name != "labels numpy scalars":
            assert [type(x).__name__ for x in fit.levels] == want["level_types"]
        assert list(getattr(fit, "families", {}).values()) == want["families"]
        close(fit.predict(new, "raw"), want["posteriors"], tolerance(fit))
    close(fit.update(*more).predict(new, "raw"), want["updated"], tolerance(fit))


def test_fits_in_a_dict_come_back_in_one(load):
    found = load(archive("pandas3")["several.4.pickle"])
    assert found["year"] == 2026
    for fit, name in zip(found["fits"], ("lda", "kde"), strict=True):
        close(fit.predict(NEW, "raw"), answers("pandas3")[name]["posteriors"], tolerance(fit))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("own_function", r"functions=\{'half': half\}"),
        ("own_family", r"families=\[exponential\]"),
        ("labels enums", r"functions=\{'Colour': Colour\}"),
    ],
)
def test_what_a_pickle_needs_is_named(name, advice, load):
    with pytest.raises(nb.DataError, match=f"fit.pkl.*{advice}"):
        load(archive("pandas3")[f"{name}.4.pickle"])


def test_load_imports_and_calls_nothing_that_a_pickle_names(load, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "unwanted.py").write_text("def half(x): return x")
    old = archive("pandas3")["own_function.4.pickle"]
    assert b"__main__" in old
    fit = load(old.replace(b"__main__", b"unwanted"), functions={"half": half})
    close(fit.predict(NEW, "raw"), answers("pandas3")["own_function"]["posteriors"])
    assert "unwanted" not in sys.modules

    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "marker",)

    for value in Touches(), [fit, Touches()]:
        with pytest.raises(nb.DataError, match="fit.pkl"):
            load(pickle.dumps(value), functions={"half": half})
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (DATA, "not of a bayesnb model"),
        ({"a": [1]}, "not of a bayesnb model"),
        (nb.confusion_matrix(DATA["y"], DATA["y"]), "ConfusionMatrix, which is not a model"),
    ],
)
def test_a_pickle_of_something_else(value, cause, load):
    with pytest.raises(nb.DataError, match=cause):
        load(pickle.dumps(value))


def test_joblibs_own_format_is_not_called_damaged(tmp_path):
    joblib.dump([nb.lda("y ~ z", DATA), DATA["z"].to_numpy()], tmp_path / "fit.pkl")
    with pytest.raises(nb.DataError, match="joblib.load"):
        nb.load(tmp_path / "fit.pkl")


def test_a_pickle_cut_short_anywhere(load):
    content = archive("pandas3")["kde.4.pickle"]
    for length in range(1, len(content), 211):
        with pytest.raises(nb.DataError, match="fit.pkl.*cut short"):
            load(content[:length])


def test_a_new_pickle_names_only_the_entry_point_and_the_users_code():
    fit = nb.naive_bayes("y ~ half(x) + z + f", DATA, family={"z": exponential(1.0)})
    names = {x for op, x, _ in pickletools.genops(pickle.dumps(fit, 2)) if op.name == "GLOBAL"}
    own = {f"{half.__module__} {name}" for name in ("half", "exponential")}
    assert names == {"bayesnb _unpickle", *own}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_new_pickle_opens_either_way(protocol, load):
    fit = nb.naive_bayes("y ~ half(x) + z + f", DATA, family={"z": exponential(1.0)})
    content = pickle.dumps(fit, protocol)
    for opened in pickle.loads(content), load(content, **OWN), copy.deepcopy(fit):
        assert opened.predict(NEW, "log").equals(fit.predict(NEW, "log"))


def test_a_pickle_from_a_newer_release_says_so():
    restore, (version, *rest) = pickle.dispatch_table[nb.LdaFit](nb.lda("y ~ z", DATA))
    with pytest.raises(nb.DataError, match="newer.*upgrade"):
        restore(version + 1, *rest)


@dataclass(frozen=True)
class Grade:
    mark: int


def test_a_pickle_holds_labels_that_a_file_cannot(tmp_path, load):
    fit = nb.naive_bayes([1.0, 2, 4, 7], [Grade(1), Grade(1), Grade(2), Grade(2)])
    with pytest.raises(nb.DataError, match="Grade.*pickle"):
        fit.save(tmp_path / "fit.json")
    assert not list(tmp_path.iterdir())
    assert pickle.loads(pickle.dumps(fit)).levels == [Grade(1), Grade(2)]
    assert load(pickle.dumps(fit), functions={"Grade": Grade}).levels == [Grade(1), Grade(2)]

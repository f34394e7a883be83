"""Atomic writes, and files that must be refused."""

import json
import os
import stat

import numpy as np
import pytest

import bayesnb as nb
from bayesnb.core import limits
from tests.catalogue import varied
from tests.storage.support import saved, write_signed
from tests.support import close

DATA = varied(60)
FIT = nb.naive_bayes("y ~ log(z) + f", DATA, subset="n < 99")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    FIT.save(tmp_path / "fit.json")
    return tmp_path / "fit.json"


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_other(path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        nb.naive_bayes("y ~ x", DATA).save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_reader_of_the_old_file_still_sees_all_of_it(path):
    before = path.read_bytes()
    with path.open("rb") as reader:
        nb.naive_bayes("y ~ x", DATA).save(path)
        assert reader.read() == before
    assert list(nb.load(path).tables) == ["x"]


@posix_only
def test_saving_keeps_permissions_and_links(path):
    path.chmod(0o600)
    link = path.with_name("latest.json")
    link.symlink_to(path)
    nb.naive_bayes("y ~ x", DATA).save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(nb.load(path).tables) == ["x"]


@posix_only
@pytest.mark.parametrize("use", [FIT.save, nb.load], ids=["save", "load"])
def test_a_pipe_is_neither_replaced_nor_waited_for(tmp_path, use):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(nb.DataError, match="pipe.*not a regular file"):
        use(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("use", [FIT.save, nb.load], ids=["save", "load"])
def test_a_missing_folder_is_reported_under_the_name_given(tmp_path, use):
    with pytest.raises(FileNotFoundError, match="fit.json"):
        use(tmp_path / "nowhere" / "fit.json")


def test_a_file_cut_short_anywhere(path):
    text = path.read_text().rstrip()
    for length in [*range(0, len(text), 97), len(text) - 1]:
        path.write_text(text[:length])
        with pytest.raises(nb.DataError, match="fit.json.*cut short"):
            nb.load(path)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.replace('"laplace":0.0', '"laplace":1.0'), "edited"),
        (lambda text: text.replace('"sha256"', '"other"'), "edited"),
        (lambda text: text.replace('"format_version": 2', '"format_version": 3'), "newer.*upgrade"),
        (lambda text: text.replace('"format_version": 2', '"format_version": "2"'), "version"),
        (lambda text: '{"a": 1}', "not a bayesnb model"),
        (lambda text: "[]", "not a bayesnb model"),
        (lambda text: "[" * 200_000, "not JSON"),
        (lambda text: "\x89PNG", "not JSON"),
    ],
)
def test_a_wrong_file_is_named_with_the_cause(path, edit, cause):
    path.write_text(edit(path.read_text()), encoding="latin-1")
    with pytest.raises(nb.DataError, match=f"fit.json.*{cause}"):
        nb.load(path)


def test_reformatting_does_no_harm(path):
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True), "utf-8-sig")
    close(nb.load(path).predict(DATA, type="raw"), FIT.predict(DATA, type="raw"), 0)


@pytest.mark.parametrize("use", [FIT.save, nb.load], ids=["save", "load"])
def test_the_size_limit(path, monkeypatch, use):
    monkeypatch.setattr(limits, "MODEL_FILE_BYTES", 100)
    with pytest.raises(nb.DataError, match="limit is 100.*pickle"):
        use(path)


def rewritten(path, old, new):
    text = json.dumps(saved(FIT, path))
    assert old in text
    write_signed(path, json.loads(text.replace(old, json.dumps(new)[1:-1])))
    return path


def test_a_signed_file_with_an_allowed_function_loads(path):
    fit = nb.load(rewritten(path, "log(z)", "np.log1p(z)"))
    close(fit.predict(DATA.assign(z=DATA["z"] - 1), type="raw"), FIT.predict(DATA, type="raw"))


@pytest.mark.parametrize("place", ["log(z)", "n < 99"])
@pytest.mark.parametrize(
    "term",
    [
        "tripwire(z)",
        "I(z + tripwire(z))",
        "log(z, base=tripwire(z))",
        "np.tripwire(z)",
        "np.log.__call__(z)",
        "np.add.reduce(z)",
        "np.save('{marker}', z)",
        "np.matmul(z, z)",
        "open('{marker}', 'w')",
        "eval('tripwire(1)')",
        "__import__('pathlib').Path('{marker}').touch()",
        "I(z).tofile('{marker}')",
        "I([tripwire(z) for z in z])",
        "I((lambda: tripwire(z))())",
    ],
)
def test_a_signed_file_that_calls_anything_else_is_refused(path, monkeypatch, place, term):
    calls, marker = [], path.with_name("marker.npy")
    monkeypatch.setitem(globals(), "tripwire", calls.append)
    monkeypatch.setattr(np, "tripwire", calls.append, raising=False)
    rewritten(path, place, term.format(marker=marker.as_posix()))
    with pytest.raises(nb.DataError, match="fit.json"):
        nb.load(path)
    assert not calls
    assert not marker.exists()


def test_a_signed_term_cannot_write_into_the_new_data(path):
    fit, new = nb.load(rewritten(path, "log(z)", "np.log(z, out=z)")), DATA.copy()
    with pytest.raises(nb.DataError, match="out"):
        fit.predict(new)
    assert new.equals(DATA)


@pytest.mark.parametrize(
    ("old", "new"), [("moments", "os.system"), ("naive_bayes", "lda"), ("gaussian", "kde")]
)
def test_a_signed_file_cannot_choose_other_classes(path, old, new):
    with pytest.raises(nb.DataError, match="fit.json"):
        nb.load(rewritten(path, old, new))

"""Long runs show a bar; short ones, and those told not to, stay silent."""

import pytest

import bayesnb as nb
from bayesnb.core import progress
from tests.catalogue import pieces, varied

DATA = varied(120)
RUNS = {
    "fit": ("chunks", lambda **x: nb.naive_bayes("y ~ x", pieces(DATA, 40), **x)),
    "lda": ("chunks", lambda **x: nb.lda("y ~ z", pieces(DATA, 40), **x)),
    "update": ("chunks", lambda **x: nb.naive_bayes("y ~ x", DATA).update(pieces(DATA, 40), **x)),
    "merged folds": ("folds", lambda **x: nb.cross_validate("y ~ x", DATA, 3, **x)),
    "refits": ("folds", lambda **x: nb.cross_validate("y ~ x", DATA, 3, kernel=True, **x)),
    "tune": ("settings", lambda **x: nb.tune("y ~ f", DATA, {"laplace": [0, 1]}, 3, **x)),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_bar_shows_only_once_the_run_is_long(name, monkeypatch, capsys):
    unit, run = RUNS[name]
    monkeypatch.setattr(progress, "SILENT_SECONDS", 600)
    run()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "SILENT_SECONDS", 0)
    run(progress=False)
    assert capsys.readouterr() == ("", "")
    run()
    printed = capsys.readouterr()
    assert unit in printed.err
    assert not printed.out

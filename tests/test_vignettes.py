"""The pages' examples run as doctests; this covers the rest of vignettes/."""

import re
from pathlib import Path

import nbformat
import pytest
from docutils.core import publish_doctree

from vignettes import make_figures

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.rst", *sorted(make_figures.FOLDER.glob("*.rst"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_valid_and_its_links_lead_somewhere(page):
    settings = {"halt_level": 2, "syntax_highlight": "none"}
    tree = publish_doctree(page.read_text(encoding="utf-8"), settings_overrides=settings)
    targets = re.findall(r'\b(?:refuri|uri)="(?!https?:)([^"]+)"', tree.pformat())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_picture_can_be_redrawn(tmp_path):
    (tmp_path / "figures").mkdir()
    for page in PAGES[1:]:
        make_figures.draw(page, tmp_path)
    drawn, kept = ({x.name for x in at.glob("figures/*")} for at in (tmp_path, ROOT / "vignettes"))
    assert drawn == kept


def test_the_notebook_runs_and_was_saved_with_its_outputs(monkeypatch, child_environment):
    def kinds(notebook):
        return [[x["output_type"] for x in cell.get("outputs", [])] for cell in notebook.cells]

    monkeypatch.setenv("PYTHONPATH", child_environment["PYTHONPATH"])
    saved = nbformat.read(ROOT / "vignettes" / "tour.ipynb", as_version=4)
    # matplotlib may announce that it is building its font cache, which is a stream.
    fresh = [[x for x in cell if x != "stream"] for cell in kinds(make_figures.executed_tour())]
    assert fresh == kinds(saved)

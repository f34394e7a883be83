"""Redraw the vignettes' pictures and rerun the notebook: python vignettes/make_figures.py

A picture is whatever ``figure`` holds where its page shows it, so it cannot drift from the code.
"""

import contextlib
import doctest
import os
import re
from pathlib import Path

import matplotlib
import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parent
IMAGE = re.compile(r"^\.\. image:: (\S+)$", re.MULTILINE)


def draw(page, folder):
    *sections, _ = IMAGE.split(page.read_text(encoding="utf-8"))
    names = {}
    for text, image in zip(sections[::2], sections[1::2], strict=True):
        for example in doctest.DocTestParser().get_examples(text):
            with contextlib.redirect_stdout(None):
                exec(example.source, names)
        names.pop("figure").savefig(folder / image, dpi=110, metadata={"Software": None})


def executed_tour():
    notebook = nbformat.read(FOLDER / "tour.ipynb", as_version=4)
    # Any other backend would leave the pictures out.
    inline = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    return NotebookClient(notebook, record_timing=False).execute(env=inline)


if __name__ == "__main__":
    matplotlib.use("Agg")
    matplotlib.rcParams["figure.max_open_warning"] = 0
    for page in FOLDER.glob("*.rst"):
        draw(page, FOLDER)
    nbformat.write(executed_tour(), FOLDER / "tour.ipynb")

"""No text overlaps another or leaves the figure, on data that is awkward to draw."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from nbclient import NotebookClient
from nbformat import v4

import bayesnb as nb
from tests.catalogue import allow_warnings
from tests.plots.legibility import faults, written

pytestmark = allow_warnings


def awkward(n_classes, rows=1500):
    random = np.random.default_rng(0)
    k = np.arange(rows) % n_classes
    noise = random.integers(0, 30, (2, rows))
    return pd.DataFrame(
        {
            "outcome": [f"outcome of a rather long name {x:02}" for x in k],
            "annual_household_income_before_tax_in_dollars": random.lognormal(12 + k / 9),
            "gain": np.where(random.random(rows) < 0.1, random.integers(0, 99_999, rows), 0),
            "seconds": 1.7e9 + random.normal(k / 3) / 100,
            "tiny": random.normal(k / 2) * 1e-9,
            "job": [f"Machine operators and inspectors, grade {x}" for x in noise[0] + k],
            "hour": pd.Categorical(noise[1] + k % 3, ordered=True),
            "smoker": (random.random(rows) < 0.3 + 0.4 * (k % 2)).astype(int),
        }
    )


FORMULA = "outcome ~ ."
INCOME = "annual_household_income_before_tax_in_dollars"


def bayes(data, **options):
    return nb.naive_bayes(FORMULA, data, **options)


PLOTS = {
    "terms": lambda d: bayes(d).plot(data=d),
    "one term": lambda d: bayes(d, kernel=True).plot(INCOME),
    "bins": lambda d: bayes(d, family=nb.families.binned(30)).plot([INCOME, "seconds", "tiny"]),
    "tan": lambda d: nb.tan(FORMULA, d).plot(),
    "auto_bayes": lambda d: nb.auto_bayes(FORMULA, d[:600]).plot(data=d),
    "ellipses": lambda d: nb.lda(f"outcome ~ {INCOME} + tiny + seconds", d).plot(data=d),
    "priors": lambda d: bayes(d).plot_priors(),
    "regions": lambda d: nb.plot_regions(bayes(d), d, "job", INCOME, cells=40),
    "partimat": lambda d: nb.partimat(f"outcome ~ {INCOME} + smoker + tiny", d, cells=30),
    "explanation": lambda d: nb.plot_explanation(bayes(d), d.iloc[3]),
    "confusion": lambda d: nb.confusion_matrix(bayes(d).predict(d), d["outcome"]).plot(),
}


@pytest.mark.parametrize("n_classes", [2, 14])
@pytest.mark.parametrize("name", PLOTS)
def test_all_text_can_be_read(name, n_classes):
    assert faults(PLOTS[name](awkward(n_classes))) == []


def test_a_legend_of_very_many_classes_stays_in_the_figure():
    data = awkward(60)
    assert faults(bayes(data).plot(["tiny", "hour"])) == []
    assert faults(nb.plot_regions(bayes(data), data, "tiny", "seconds", cells=40)) == []


@pytest.mark.parametrize("term", ["gain", "seconds", "job", "hour"])
def test_ticks_fit_a_callers_small_axes(term):
    figure, ax = pyplot.subplots(figsize=(4, 2.2), layout="constrained")
    bayes(awkward(2).assign(outcome=lambda d: d["outcome"].str[-2:])).plot(term, ax=ax)
    assert faults(figure) == []


def test_long_labels_take_no_room_from_the_panel():
    figures = [bayes(awkward(2)).plot(name) for name in ("tiny", "job")]
    assert all(map(written, figures))
    first, second = (figure.axes[0].bbox.width for figure in figures)
    assert second == pytest.approx(first, rel=0.03)


def test_the_check_finds_what_cannot_be_read():
    figure = pyplot.figure()
    for x, text in ((0.5, "first"), (0.51, "second"), (0.99, "outside")):
        figure.text(x, 0.5, text)
    assert faults(figure) == ["outside", ("first", "second")]


def test_a_figure_pickles():
    figure = nb.plot_regions(bayes(awkward(2)), awkward(2), "smoker", "tiny", cells=20)
    assert written(pickle.loads(pickle.dumps(figure))) == written(figure)


def test_a_notebook_shows_each_figure_once():
    start = "%matplotlib inline\nimport bayesnb as nb\nfrom matplotlib import pyplot\n"
    cells = [
        f"{start}fit = nb.naive_bayes('Survived ~ Sex', nb.datasets.titanic())\nfit.plot()",
        "figure, ax = pyplot.subplots()\nfit.plot(ax=ax)",
        "figure, ax = pyplot.subplots()\nfit.plot(ax=ax)\nax.set_title('Sex')",
    ]
    notebook = NotebookClient(v4.new_notebook(cells=list(map(v4.new_code_cell, cells)))).execute()
    shown = [sum("image/png" in x.get("data", ()) for x in cell.outputs) for cell in notebook.cells]
    assert shown == [1, 1, 1]

import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.text import Text
from scipy import stats

import bayesnb as nb
from bayesnb.display.palette import look
from tests.catalogue import allow_warnings, each_spec, varied
from tests.plots.legibility import faults
from tests.support import close

pytestmark = allow_warnings
IRIS = nb.datasets.iris()
# As mathematics, this would not parse.
AWKWARD = "_$\\frac{$ <b>"
DATA = varied(120).replace({"y": {"a": AWKWARD}}).rename(columns={"z": AWKWARD})
FIT = nb.naive_bayes("y ~ .", DATA)

# Each plot, and how many panels it has.
PLOTS = {
    "terms": (lambda **o: FIT.plot([AWKWARD, "f"], **o), 2),
    "priors": (FIT.plot_priors, 2),
    "ellipses": (lambda **o: nb.qda(f"y ~ n + `{AWKWARD}`", DATA).plot(**o), 1),
    "scores": (lambda **o: nb.lda("y ~ .", DATA).plot_scores(DATA, **o), 1),
    "regions": (lambda **o: nb.plot_regions(FIT, DATA, "x", AWKWARD, cells=20, **o), 1),
    "components": (lambda **o: nb.plot_regions(FIT, DATA, pca=True, cells=20, **o), 1),
    "partimat": (lambda **o: nb.partimat(f"y ~ x + f + `{AWKWARD}`", DATA, cells=20, **o), 3),
    "confusion": (nb.confusion_matrix(FIT.predict(DATA), DATA["y"]).plot, 2),
    "roc": (lambda **o: nb.roc(FIT.predict(DATA, "raw"), DATA["y"], AWKWARD).plot("both", **o), 2),
    "tuning": (nb.tune("y ~ .", DATA, {"family": [{AWKWARD: "kde"}, None]}, 3, 0).plot, 1),
    "reliability": (nb.reliability(FIT.predict(DATA, "raw"), DATA["y"], AWKWARD).plot, 1),
    "pairs": (lambda **o: nb.tan(f"y ~ f + `{AWKWARD}`", DATA).plot(data=DATA, **o), 2),
    "explanation": (lambda **o: nb.plot_explanation(FIT, DATA.loc[0], **o), 1),
    "importance": (lambda **o: nb.plot_importance(nb.importance("y ~ .", DATA), **o), 1),
}


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_keeps_labels_as_text_and_touches_nothing_else(name, monkeypatch):
    monkeypatch.setattr(pyplot, "show", pytest.fail)
    style = dict(matplotlib.rcParams)
    figure = PLOTS[name][0]()
    figure.canvas.draw()
    assert "frac{$" in texts(figure)
    assert dict(matplotlib.rcParams) == style
    assert pyplot.get_fignums() == [figure.number]


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_draws_into_given_axes(name):
    plot, panels = PLOTS[name]
    figure, axes = pyplot.subplots(1, panels + 1)
    assert plot(ax=axes[0] if panels == 1 else axes[:panels]) is figure
    figure.canvas.draw()
    assert [ax.has_data() for ax in axes] == [True] * panels + [False]
    assert pyplot.get_fignums() == [figure.number]


@each_spec()
def test_every_family_has_a_panel(spec):
    figure = spec.fit(varied()).plot(prior=True, data=varied(seed=5))
    assert faults(figure) == []
    assert figure.axes
    assert all(ax.has_data() for ax in figure.axes)


@pytest.mark.parametrize("prior", [False, True])
def test_the_curves_are_the_densities_in_the_classes_colours(prior):
    fit = nb.naive_bayes("Species ~ .", IRIS, [1, 2, 5])
    lines = fit.plot("Sepal.Width", prior=prior).axes[0].lines
    assert [to_hex(x.get_color()) for x in lines] == [look(k).colour.lower() for k in range(3)]
    parameters = fit.tables["Sepal.Width"].to_numpy()
    for line, (mean, sd), share in zip(lines, parameters, fit.apriori, strict=True):
        x, y = line.get_data()
        close(y, stats.norm.pdf(x, mean, sd) * (share if prior else 1))


def test_a_class_keeps_its_colour_when_an_earlier_one_has_no_rows():
    lines = nb.naive_bayes("Species ~ .", IRIS[50:]).plot("Sepal.Width").axes[0].lines
    assert [to_hex(x.get_color()) for x in lines] == [look(k).colour.lower() for k in (1, 2)]


def test_an_explanations_bars_add_up_to_the_log_odds():
    row = DATA.loc[[3]]
    first, second = np.sort(FIT.predict(row, "log").to_numpy()[0])[[-1, -2]]
    *parts, total = (x.get_width() for x in nb.plot_explanation(FIT, row, top=2).axes[0].patches)
    close([sum(parts), total], [first - second] * 2)


def test_without_matplotlib_a_plot_says_what_to_install(child_environment):
    script = (
        "import sys; sys.modules['matplotlib'] = None; import bayesnb as nb;"
        "nb.naive_bayes('Species ~ .', nb.datasets.iris()).plot()"
    )
    run = subprocess.run([sys.executable, "-c", script], env=child_environment, capture_output=True)
    assert b"ImportError: Plots need matplotlib: pip install" in run.stderr

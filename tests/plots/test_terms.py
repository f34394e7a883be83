"""What the panels of fit.plot and the bars of plot_explanation show."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnb as nb
from tests.catalogue import allow_warnings, varied
from tests.plots.legibility import faults, written
from tests.support import close

pytestmark = allow_warnings
IRIS, TITANIC = nb.datasets.iris(), nb.datasets.titanic()
TEXTS = {
    "y": ["spam", "ham"] * 20,
    "text": [f"the {'win prize' if i % 2 == 0 else 'lunch'} word{i}" for i in range(40)],
}


def rows_of(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def widths(ax):
    return np.array([bar.get_width() for bar in ax.patches])


def observed(ax):
    return [segment[0, 0] for segment in ax.collections[0].get_segments()]


def test_a_wide_model_shows_its_strongest_terms():
    y, x = np.arange(400) % 2, pd.DataFrame(np.random.default_rng(0).normal(size=(400, 300)))
    x[[250, 120]] += np.outer(y, [3, 2])
    figure = nb.naive_bayes(x, y).plot()
    assert [ax.get_title("left") for ax in figure.axes[:2]] == ["250", "120"]
    assert len(figure.axes) == 12
    assert "The strongest 12 of 300 terms" in written(figure)


def test_terms_of_no_weight_are_left_out():
    fit = nb.naive_bayes("y ~ x + f + g + same", varied().assign(same=1.0), calibrate=True)
    weighed = set(fit.term_weights.index[fit.term_weights > 0])
    assert {ax.get_title("left") for ax in fit.plot().axes} == weighed != set(fit.tables)


def test_the_observed_histograms_are_densities_of_the_weighted_rows():
    data = pd.DataFrame({"y": list("aaabbb"), "x": [1, 2, 4, 2, 3, 3], "n": [2, 5, 3, 1, 1, 2]})
    fit = nb.naive_bayes("y ~ x", data, weights="n", family="poisson")
    for patch, want in zip(
        fit.plot(data=data).axes[0].patches, [[2, 5, 0, 3], [0, 2.5, 7.5, 0]], strict=True
    ):
        heights, edges, _ = patch.get_data()
        close(heights[np.searchsorted(edges, [1, 2, 3, 4]) - 1], np.divide(want, 10))


def test_the_axis_takes_in_rows_that_the_fit_does_not_expect():
    fit = nb.naive_bayes("Species ~ Petal.Width", IRIS)
    moved = IRIS.assign(**{"Petal.Width": IRIS["Petal.Width"] + 9})
    assert fit.plot(data=moved).axes[0].get_xlim()[1] > 11.5


def test_observed_shares_are_matched_by_label():
    new = varied(seed=3).dropna()
    fit, reordered = nb.naive_bayes("y ~ f", varied(), laplace=50), pd.CategoricalDtype([*"srqp"])
    ax = fit.plot(data=new.astype({"f": reordered})).axes[0]
    close(observed(ax), pd.crosstab(new["y"], new["f"], normalize="index").to_numpy().ravel())


def test_a_fit_of_x_and_y_takes_labels():
    fit = nb.naive_bayes(IRIS.iloc[:, :2], IRIS["Species"])
    assert "observed" in written(fit.plot(data=IRIS, labels=IRIS["Species"]))
    with pytest.raises(TypeError, match="labels="):
        fit.plot(data=IRIS)
    with pytest.raises(TypeError, match="as data="):
        fit.plot(IRIS)


def test_the_levels_that_are_not_named_share_a_bar():
    levels = [f"v{i % 50}" for i in range(1000)] + ["v7"] * 300
    ax = nb.naive_bayes({"f": levels}, [0] * 500 + [1] * 800).plot().axes[0]
    assert "v7" in rows_of(ax)
    assert rows_of(ax)[-1] == "(38 others)"
    close(widths(ax).reshape(2, -1).sum(axis=1), [1, 1])


@pytest.mark.parametrize("count", [16, 45])
def test_an_ordered_factor_keeps_every_level(count):
    hours = pd.Categorical(np.random.default_rng(0).integers(count, size=900), ordered=True)
    fit = nb.naive_bayes({"hour": hours}, np.arange(900) % 2)
    ax = fit.plot().axes[0]
    drawn = widths(ax)[:count] if ax.patches else ax.lines[0].get_ydata()[1:-1:2]
    close(drawn, fit.tables["hour"].iloc[0])


def test_many_classes_are_rows_of_shaded_cells():
    k = np.arange(900) % 9
    fit = nb.naive_bayes({"f": np.where(np.arange(900) < 100 * k, "a", "b")}, k)
    ax = fit.plot().axes[0]
    close(ax.images[0].get_array()[..., 3], fit.tables["f"])
    assert rows_of(ax) == list("012345678")


def test_a_bar_of_evidence_is_what_explain_adds():
    fit = nb.auto_bayes("Survived ~ .", TITANIC, pairs=False)
    ax = fit.plot("Class").axes[0]
    parts = fit.explain({"Class": rows_of(ax), "Sex": "Male", "Age": "Adult"}).xs("Class", level=1)
    close(widths(ax), parts["Yes"] - parts["No"], 1e-6)


def test_a_cell_is_shaded_by_the_log_odds_that_it_adds():
    fit = nb.tan("Survived ~ Class + Sex", TITANIC)
    ax = fit.plot("Sex").axes[0]
    table = np.log(fit.tables["Sex"])
    want = (table.loc["Yes"] - table.loc["No"]).abs().to_numpy().reshape(4, 2)
    opacity = np.asarray(ax.images[0].get_array()[..., 3])
    opacity = opacity if ax.get_ylabel() == "Class" else opacity.T
    assert np.corrcoef(opacity.ravel(), want.ravel())[0, 1] > 0.999
    assert ax.get_title("left") == "Sex | Class"


def test_rules_are_written_out():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.random((1500, 4)), columns=[f"measurement_{j}" for j in range(4)])
    fit = nb.auto_bayes(x, (x > 0.3).all(axis=1))
    name = next(name for name, family in fit.families.items() if family == "tree")
    figure = fit.plot(name)
    assert set(written(figure)) & set(fit.tables[name].columns)
    assert faults(figure) == []


def test_text_shows_the_words_that_separate_the_classes():
    fit = nb.naive_bayes("y ~ words(text)", TEXTS, laplace=1)
    ax = fit.plot(data=TEXTS).axes[0]
    assert rows_of(ax)[0] == "lunch"
    assert {"win", "prize"} < set(rows_of(ax))
    assert observed(ax)[0] == pytest.approx(1 / 3)
    bars = rows_of(nb.plot_explanation(fit, {"text": "Win the unknown"}).axes[0])
    assert bars == ["(prior)", "win", "the", "Total"]


def test_a_users_family_is_drawn_within_its_support():
    class exponential(nb.families.Parametric):
        support = nb.families.Support(low=0)

        def parameters(self, mean, sd):
            return {"rate": 1 / mean}

        def log_density(self, x, rate):
            return np.log(rate) - rate * x

    fit = nb.naive_bayes("y ~ z + n", varied(), family=exponential())
    x, y = fit.plot("z", data=varied()).axes[0].lines[0].get_data()
    close(y, stats.expon.pdf(x, scale=1 / fit.tables["z"]["rate"].iloc[0]))
    assert nb.plot_regions(fit, varied(), cells=20).axes[0].images[0].get_extent()[0] >= 0


def test_an_explanation_names_the_rows_values():
    row = {"x": 12345.678, "z": np.nan, "f": "q", "g": "low", "b": True}
    fit = nb.naive_bayes("y ~ x + log(z) + f:g + b", varied())
    want = {"x = 12,346", "log(z) = (missing)", "f:g = q:low", "b = True"}
    assert want < set(rows_of(nb.plot_explanation(fit, row).axes[0]))
    figure = nb.plot_explanation(nb.tan("y ~ f + g", varied()), row)
    assert "g = low | f = q" in rows_of(figure.axes[0])


@pytest.mark.parametrize("options", [None, {"gamma": 0.5, "lambda_": 0.5}])
def test_a_discriminant_of_very_many_columns_draws_the_strongest_or_any_named(options):
    y, x = np.arange(40) % 2, pd.DataFrame(np.random.default_rng(0).normal(size=(40, 600)))
    x[[550, 420]] += np.outer(y, [6, 4])
    fit = nb.rda(x, y, **options) if options else nb.lda(x, y)
    first = fit.plot().axes[0]
    assert (first.get_xlabel(), first.get_ylabel()) == ("550", "420")
    weakest = fit.means.diff().iloc[1].abs().idxmin()
    assert fit.plot([weakest, 599]).axes[0].get_xlabel() == str(weakest)

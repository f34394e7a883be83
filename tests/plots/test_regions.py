"""What plot_regions hands to the drawing code, and what it writes on the figure."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import bayesnb as nb
from bayesnb.plots.regions import drawing as regions
from tests.catalogue import allow_warnings, each_spec, varied
from tests.plots.legibility import written
from tests.support import close

IRIS = nb.datasets.iris()


@pytest.fixture
def scene_of(monkeypatch):
    monkeypatch.setattr(regions, "plot_scene", lambda scene, *_: scene)
    return lambda *arguments, **options: nb.plot_regions(*arguments, cells=24, **options)


@pytest.mark.parametrize("method", [nb.naive_bayes, nb.lda, nb.qda])
def test_regions_are_those_of_the_model_of_the_two_predictors(scene_of, method):
    scene = scene_of(method("Species ~ .", IRIS), IRIS, "Petal.Width", "Sepal.Width")
    pair = method("Species ~ Petal.Width + Sepal.Width", IRIS)
    x, y = np.meshgrid(scene.x.centres, scene.y.centres)
    want = pair.predict({"Petal.Width": x.ravel(), "Sepal.Width": y.ravel()}, "raw").to_numpy()
    close(scene.grid.best, want.argmax(axis=1))
    close(scene.grid.posterior, want.max(axis=1))
    close(scene.wrong, pair.predict(IRIS) != IRIS["Species"])
    assert "marginalised out" in scene.notes[0]


def test_the_grid_does_not_depend_on_the_units(scene_of):
    scaled = IRIS.assign(**{"Sepal.Length": IRIS["Sepal.Length"] * 1e9})
    first, second = (scene_of(nb.naive_bayes("Species ~ .", x), x) for x in (IRIS, scaled))
    assert len(second.grid.best) == 24 * 24
    close(first.grid.posterior, second.grid.posterior)


@pytest.mark.parametrize(
    ("term", "family"),
    [("z", "lognormal"), ("log(z)", None), ("z", nb.families.kde(bounds=(0, 99)))],
)
def test_the_grid_stays_inside_the_support(scene_of, term, family):
    data = varied().assign(z=lambda d: d["z"] - d["z"].min() + 0.001)
    fit = nb.naive_bayes(f"y ~ x + {term}", data, family=family and {"z": family})
    scene = scene_of(fit, data, "z", "x")
    assert scene.x.centres.min() > 0
    assert scene.grid.best.min() >= 0


def test_components_are_those_of_the_standardised_predictors(scene_of):
    fit, x = nb.naive_bayes("Species ~ .", IRIS), IRIS.iloc[:, :4]
    scene, pca = scene_of(fit, IRIS, pca=True), PCA(2)
    scores = pca.fit_transform((x - x.mean()) / x.std())
    positions = np.column_stack([scene.x.positions, scene.y.positions])
    signs = np.sign(positions[0] * scores[0])
    close(positions, scores * signs)
    grid = np.column_stack([at.ravel() for at in np.meshgrid(scene.x.centres, scene.y.centres)])
    points = pca.inverse_transform(grid * signs) * x.std().to_numpy() + x.mean().to_numpy()
    close(scene.grid.posterior, fit.predict(dict(zip(x, points.T, strict=True)), "raw").max(axis=1))
    assert scene.error == pytest.approx(0.04)


@allow_warnings
@each_spec(lambda spec: spec.formula not in ("y ~ z", "y ~ x"))
def test_every_family_has_regions(spec):
    figure = nb.plot_regions(spec.fit(varied()), varied(), cells=20)
    figure.canvas.draw()
    assert figure.axes[0].get_title("left").startswith("Error rate")


def test_a_contingency_tables_error_counts_people():
    titanic = nb.datasets.titanic()
    figure = nb.plot_regions(nb.naive_bayes("Survived ~ Sex + Age", titanic), titanic)
    assert figure.axes[0].get_title("left") == "Error rate 22.4% (493 of 2,201)"


def crowd(rows=4000):
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    smoker = (random.random(rows) < 0.3 + 0.3 * y).astype(int)
    return pd.DataFrame({"y": y, "x": random.normal(y), "z": random.normal(y), "smoker": smoker})


def test_rings_never_merge_and_can_be_switched_off():
    data = crowd()
    fit = nb.naive_bayes("y ~ x + z", data)
    figure = nb.plot_regions(fit, data, cells=20)
    assert "some of the misclassified" in written(figure)
    ax = figure.axes[0]
    rings = ax.collections[-1]
    x, z = rings.get_offsets().T
    ringed = data.merge(pd.DataFrame({"x": x, "z": z}))
    assert len(ringed) > 20
    assert (fit.predict(ringed).astype(int) != ringed["y"]).all()
    apart = pdist(ax.transData.transform(rings.get_offsets())) * 72 / figure.dpi
    assert apart.min() > np.sqrt(rings.get_sizes().max())
    for options, fewer in (({"rings": False}, 1), ({"points": False}, 2)):
        other = nb.plot_regions(fit, data, cells=20, **options)
        assert len(other.axes[0].collections) == len(ax.collections) - fewer
        assert other.axes[0].get_title("left") == ax.get_title("left")


def test_a_few_mistakes_are_all_ringed():
    ax = nb.plot_regions(nb.naive_bayes("Species ~ .", IRIS), IRIS, cells=20).axes[0]
    assert len(ax.collections[-1].get_offsets()) == 33


@pytest.mark.parametrize("values", [[0, 1], [-1, 1], [0.5, 100]])
def test_a_column_of_two_values_has_two_cells(scene_of, values):
    data = crowd().assign(smoker=lambda d: np.take(values, d["smoker"]))
    fit = nb.naive_bayes("y ~ smoker + x", data)
    scene = scene_of(fit, data)
    assert list(map(float, scene.x.labels)) == values
    want = fit.predict({"smoker": np.repeat(values, 12), "x": scene.y.centres[0]}, "raw")
    close(scene.grid.posterior[:24], want.max(axis=1))


def test_an_outlier_does_not_squeeze_the_other_rows():
    data = crowd()
    data.loc[0, "x"] = 500
    figure = nb.plot_regions(nb.naive_bayes("y ~ x + z", data), data, cells=20)
    assert figure.axes[0].get_xlim()[1] < 6
    assert "Outlying rows lie beyond the axes." in " ".join(written(figure))


@allow_warnings
def test_a_weighted_model_is_sliced_at_typical_values(scene_of):
    data = varied(600)
    data.loc[data["y"] == "a", "f"] = None
    fit = nb.auto_bayes("y ~ x + z + f + m", data)
    scene = scene_of(fit, data, "x", "z")
    x, z = (at.ravel() for at in np.meshgrid(scene.x.centres, scene.y.centres))
    points = {"x": x, "z": z, "f": data["f"].mode()[0], "m": data["m"].median()}
    close(scene.grid.posterior, fit.predict(points, "raw").max(axis=1))
    shown = data.dropna(subset=["x", "z"])
    close(scene.wrong, fit.predict(shown) != shown["y"])


def test_a_polynomials_default_axis_is_its_column(scene_of):
    scene = scene_of(nb.lda("Species ~ poly(Petal.Width, 2) + Sepal.Width", IRIS), IRIS)
    assert (scene.x.label, scene.y.label) == ("Petal.Width", "Sepal.Width")

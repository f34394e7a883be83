"""Kernel posteriors against the plain sum over every training value."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import trapezoid
from scipy.special import log_softmax, logsumexp, softmax
from statsmodels.nonparametric.kde import KDEUnivariate

import bayesnb as nb
from bayesnb.families.kde import keeping
from bayesnb.families.kde.kernels import KERNELS
from tests.support import close

SHAPES = {
    "normal": lambda random, y: random.normal(y, 1 + y / 3),
    "cauchy": lambda random, y: y + random.standard_cauchy(len(y)),
    "lognormal": lambda random, y: random.lognormal(y, 2.5),
    "hard edges": lambda random, y: random.uniform(size=len(y)) + 1.4 * y,
    "exponential": lambda random, y: (0.5 + random.exponential(size=len(y))) * (2 * y - 1),
    "far clusters": lambda random, y: random.normal(y) + 1e4 * (random.rand(len(y)) < 0.15),
    "ties": lambda random, y: random.poisson(4 + y).astype(float),
    "rounded": lambda random, y: random.normal(y).round(2),
    "mostly zero": lambda random, y: random.exponential(1 + y) * (random.rand(len(y)) < 0.2),
    "unlike spreads": lambda random, y: random.normal(0, 1 + 999 * y),
    "outlier": lambda random, y: np.r_[-1e18, random.normal(y[1:])],
}


def sample(shape, rows):
    random = np.random.RandomState(rows)
    y = np.arange(rows) % 2
    return pd.DataFrame({"y": y, "x": SHAPES[shape](random, y)})


def exact_scores(fit, data, points):
    scores = []
    for label, own in data.groupby("y")["x"]:
        density = fit.tables["x"][label]
        distances = (points[:, None] - own.to_numpy()) / density.bw
        if density.kernel == "gaussian":
            logs = logsumexp(-(distances**2) / 2, axis=1) - np.log(2 * np.pi) / 2
            scores.append(logs - np.log(len(own) * density.bw))
        else:
            heights = KERNELS[density.kernel].height(distances).mean(axis=1) / density.bw
            scores.append(np.log(np.maximum(heights, 1e-9 / data["x"].std(ddof=0))))
    return np.transpose(scores)


def probes(fit, data):
    """Values near the data, far from it, and where the classes change places."""
    random, x = np.random.RandomState(0), data["x"].to_numpy()
    bw = fit.tables["x"][0].bw
    low, high = np.percentile(x, [0.1, 99.9])
    grid = np.r_[np.linspace(2 * low - high, 2 * high - low, 20_001), np.sort(x)[1::50] + bw]
    grid = np.sort(grid)
    first = fit.predict({"x": grid}).to_numpy() == 0
    turns = random.permutation(np.flatnonzero(first[1:] != first[:-1]))[:30]
    left, right = grid[turns], grid[turns + 1]
    for _ in range(12):
        middle = (left + right) / 2
        same = (fit.predict({"x": middle}).to_numpy() == 0) == first[turns]
        left, right = np.where(same, middle, left), np.where(same, right, middle)
    return np.r_[random.choice(x, 120) + random.normal(0, 2 * bw, 120), grid[::400], left]


@pytest.mark.parametrize("rows", [60, 30_000])
@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "rectangular", "triangular"])
@pytest.mark.parametrize("shape", SHAPES)
def test_posteriors_are_within_0_002_of_the_exact_sum(shape, kernel, rows):
    data = sample(shape, rows)
    fit = nb.naive_bayes("y ~ x", data, kernel=kernel)
    points = probes(fit, data)
    if kernel == "rectangular":
        # Bisection ends on a jump, where the value hangs on the last digit.
        points = points[:170]
    want = softmax(exact_scores(fit, data, points), axis=1)
    close(fit.predict({"x": points}, type="raw"), want, 0.002)


def test_errors_do_not_pile_up_over_many_predictors():
    random = np.random.RandomState(1)
    y = np.arange(12_000) % 2
    x = pd.DataFrame(random.standard_t(3, (len(y), 40)) + y[:, None] / 10).add_prefix("x")
    fit, new, scores = nb.naive_bayes(x, y, kernel=True), x[:60] * 1.1, 0
    for name in x:
        data = pd.DataFrame({"y": y, "x": x[name]})
        scores += exact_scores(
            nb.naive_bayes("y ~ x", data, kernel=True), data, new[name].to_numpy()
        )
    close(fit.predict(new, type="raw"), softmax(scores, axis=1), 0.002)


@pytest.mark.parametrize("shape", ["normal", "cauchy", "far clusters"])
def test_a_rows_posterior_does_not_depend_on_the_batch(shape):
    data = sample(shape, 20_000)
    whole = nb.naive_bayes("y ~ x", data, kernel=True).predict(data, type="raw")
    fresh = nb.naive_bayes("y ~ x", data, kernel=True)
    close(
        pd.concat(fresh.predict(data[i : i + 1], type="raw") for i in range(40)), whole[:40], 1e-14
    )


@pytest.mark.parametrize("kernel", ["gaussian", "rectangular"])
@pytest.mark.parametrize(
    "shape", ["normal", "hard edges", "exponential", "far clusters", "outlier"]
)
def test_a_condensed_sample_keeps_the_bound(shape, kernel, monkeypatch):
    monkeypatch.setattr(keeping, "_ROOM", 0)
    data = sample(shape, 100_000)
    fit = nb.naive_bayes("y ~ x", data, kernel=kernel)
    points = probes(fit, data)[: 170 if kernel == "rectangular" else None]
    want = softmax(exact_scores(fit, data, points), axis=1)
    close(fit.predict({"x": points}, type="raw"), want, 0.002)
    if kernel == "gaussian":
        assert len(pickle.dumps(fit)) < data["x"].nbytes / 2


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_column_and_class_is_read_from_its_own_table(kernel):
    random, y = np.random.RandomState(2), np.arange(300) % 5
    x = random.lognormal(y[:, None] / 2, 1, (300, 30)).round(1) * 10.0 ** random.randint(-3, 4, 30)
    x[:, 7] = 1
    with pytest.warns(nb.BayesnbWarning, match="constant"):
        fit = nb.naive_bayes(x, y, kernel=kernel)
    new = x[:80] * random.uniform(0.5, 2, (80, 30))
    new[random.rand(80, 30) < 0.1] = np.nan
    scores = np.zeros((80, 5))
    for j in set(range(30)) - {7}:
        floor = -np.inf if kernel == "gaussian" else np.log(1e-9 / x[:, j].std())
        logs = [np.maximum(density.logpdf(new[:, j]), floor) for density in fit.tables[j].values()]
        scores += np.nan_to_num(np.transpose(logs))
    close(fit.predict(new, "log"), log_softmax(scores, axis=1), 0.002)


def test_the_density_is_statsmodels():
    data = sample("lognormal", 400)
    density = nb.naive_bayes("y ~ x", data, kernel=True, bw=0.7).tables["x"][1]
    theirs = KDEUnivariate(data["x"][1::2].to_numpy(copy=True)).fit(bw=0.7, fft=False)
    points = np.linspace(-2, 30, 50)
    close(density.pdf(points), theirs.evaluate(points), 1e-8)


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_kernel_has_mass_one_and_the_bandwidth_for_its_sd(kernel):
    data = {"y": [0, 1], "x": [0.0, 1.0]}
    density = nb.naive_bayes("y ~ x", data, kernel=kernel, bw=2, adjust=1.5).tables["x"][0]
    x = np.linspace(-30, 30, 200_001)
    close([trapezoid(density.pdf(x) * x**power, x) for power in (0, 2)], [1, 9], 2e-3)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "rectangular"])
@pytest.mark.parametrize(("bounds", "bw"), [((0, None), "nrd0"), ((0, 1), 0.1), ((0, 1), 3)])
def test_no_mass_leaks_past_the_bounds(kernel, bounds, bw):
    data = pd.DataFrame({"y": [0, 1] * 100, "x": np.random.RandomState(0).beta(0.7, 2, 200)})
    family = nb.families.kde(kernel, bw, bounds=bounds)
    density = nb.naive_bayes("y ~ x", data, family=family).tables["x"][0]
    x = np.linspace(0, bounds[1] or 3, 30_001)
    assert trapezoid(density.pdf(x), x) == pytest.approx(1, abs=1e-4)
    assert density.pdf(-1e-9) == 0
    assert density.x[0] == 0


def test_reflection_keeps_a_uniform_density_level_up_to_its_bound():
    data = pd.DataFrame({"y": [0, 1] * 500, "x": np.linspace(0, 1, 1000)})
    fit = nb.naive_bayes("y ~ x", data, family=nb.families.kde(bounds=(0, 1)))
    close(fit.tables["x"][0].pdf([0, 0.5, 1]), [1, 1, 1], 0.02)

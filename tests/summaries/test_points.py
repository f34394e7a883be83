import numpy as np
import pytest

from bayesnb.summaries.condense import condense
from bayesnb.summaries.points import SKETCH_POINTS, Points
from tests.support import close

RANDOM = np.random.RandomState(0)
SAMPLES = {
    "few": RANDOM.normal(size=7),
    "many": RANDOM.standard_cauchy(40_000),
    "sorted": np.sort(RANDOM.normal(size=9000)),
    "ties": RANDOM.poisson(2, 9000).astype(float),
    "nearly constant": np.r_[np.zeros(9000), 1.0],
}


@pytest.mark.parametrize("name", SAMPLES)
def test_quantiles_are_numpys_of_the_repeated_values(name):
    x, levels = SAMPLES[name], [0, 0.001, 0.25, 0.5, 0.9, 1]
    times = np.arange(len(x)) % 3 + 1
    close(Points(x).quantiles(levels), np.quantile(x, levels))
    close(Points(x, times.astype(float)).quantiles(levels), np.quantile(x.repeat(times), levels))


@pytest.mark.parametrize("level", [0, 1e-5, 0.25, 0.5, 0.99999, 1])
@pytest.mark.parametrize("size", [40_000, 40_123])
def test_a_quantile_of_many_ordered_points_is_found_by_blocks(size, level):
    x, times = np.sort(RANDOM.normal(size=size)), np.arange(size) % 3 + 1
    got = Points(x, times.astype(float)).quantiles([level], in_order=True)
    close(got, [np.quantile(x.repeat(times), level)])


def test_a_sketch_keeps_every_rank_to_its_bound():
    x = np.sort(RANDOM.lognormal(size=200_000))
    sketch, levels = Points(RANDOM.permutation(x)).sketch(), np.linspace(0.01, 0.99, 99)
    assert len(sketch) == SKETCH_POINTS
    close(x.searchsorted(sketch.quantiles(levels)) / len(x), levels, 1 / SKETCH_POINTS)


@pytest.mark.parametrize("name", SAMPLES)
def test_condensing_keeps_the_mass_the_mean_and_the_ends(name):
    x = SAMPLES[name]
    points = condense(Points(x).distinct(), 0.2 / 32, 32)
    assert (points.total(), points.values[0], points.values[-1]) == (len(x), x.min(), x.max())
    assert points.moments()[1] == pytest.approx(x.mean())
    assert (np.diff(points.values) > 0).all()

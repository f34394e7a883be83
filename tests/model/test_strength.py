import numpy as np
import pytest
from scipy import integrate, stats
from sklearn.metrics import mutual_info_score

import bayesnb as nb
from bayesnb.families.pictures import Effects, Side
from bayesnb.model.strength import strength, strengths
from tests.catalogue import allow_warnings, each_spec, varied

pytestmark = allow_warnings
DATA = varied().dropna()


def of(formula, data=DATA, **options):
    return strengths(nb.naive_bayes(formula, data, **options)._model)


def test_a_factors_strength_is_its_mutual_information():
    found = of("y ~ b + g + f")
    want = {name: mutual_info_score(DATA["y"], DATA[name]) for name in "bgf"}
    assert found == pytest.approx(want, abs=1e-5)
    assert list(found) == sorted(want, key=want.get, reverse=True)


def test_a_normals_strength_is_its_mutual_information_in_any_units():
    fit = nb.naive_bayes("y ~ x", DATA)
    classes, priors = stats.norm(*fit.tables["x"].to_numpy().T), fit.apriori.to_numpy()
    mixed = integrate.quad(lambda x: -_x_log_x(classes.pdf(x) @ priors), -20, 20)
    want = mixed[0] - priors @ classes.entropy()
    assert of("y ~ x")["x"] == pytest.approx(want, rel=0.01)
    assert of("y ~ x", DATA.assign(x=DATA["x"] * 1e6))["x"] == pytest.approx(want, rel=0.01)
    assert of("y ~ joint(x, z)")["joint(x, z)"] > want


def _x_log_x(value):
    return value * np.log(value + 1e-300)


@each_spec()
def test_strength_lies_between_nothing_and_all_there_is_to_know(spec):
    fit = spec.fit(DATA)
    assert all(0 < x < stats.entropy(fit.apriori) for x in strengths(fit._model).values())


def test_a_smaller_weight_is_a_weaker_term():
    picture = Effects([Side("x", "ab")], np.log([[0.9, 0.1], [0.1, 0.9]]), np.array([5.0, 5.0]))
    found = [strength(picture, np.array([0.5, 0.5]), weight) for weight in (0, 0.5, 1)]
    assert found == pytest.approx([np.log(2) - stats.entropy([p, 1 - p]) for p in (0.5, 0.75, 0.9)])

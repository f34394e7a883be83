"""The model that `check_assumptions` suggests, judged on rows that it has not seen."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import bayesnb as nb
from tests.catalogue import allow_warnings, each_spec, varied
from tests.support import reference_data

pytestmark = allow_warnings


def lumpy(rows=3000):
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    paid = random.random(rows) < 0.03 + 0.2 * y
    return pd.DataFrame(
        {
            "y": y,
            "flag": (random.random(rows) < 0.02 + 0.1 * y) * 1,
            "visits": random.poisson(0.3 + y),
            "rating": random.choice([-1, 0, 5], rows) * (1 + y * paid),
            "gain": paid * random.exponential(1000, rows),
            "income": np.exp(random.normal(y, 1)),
        }
    )


def loss(fit, rows, response="y"):
    return log_loss(
        pd.Categorical(rows[response], fit.levels).codes,
        fit.predict(rows, "raw"),
        labels=range(len(fit.levels)),
    )


def test_each_kind_of_number_gets_its_family():
    data = lumpy()
    checks = nb.check_assumptions(nb.naive_bayes("y ~ .", data), data)
    shapes = dict(checks.normality[["predictor", "shape"]].to_numpy())
    assert [shapes[name] for name in data.columns[1:]] == [
        "0/1",
        "count",
        "few values",
        "spike",
        "log-normal",
    ]
    families = checks.suggestion["family"]
    assert [families[x] for x in ("flag", "visits", "gain")] == ["bernoulli", "poisson", "binned"]


def test_a_kernel_on_a_spike_is_replaced():
    data = lumpy()
    fit = nb.naive_bayes("y ~ gain + flag + income", data, kernel=True)
    families = nb.check_assumptions(fit, data).suggestion["family"]
    assert families == {"gain": "binned", "flag": "bernoulli", "income": "kde"}


def test_a_family_must_suit_the_rows_outside_the_sample_too():
    data = lumpy(60_000)[["y", "visits", "income", "flag"]].astype({"visits": float})
    data.loc[0, ["visits", "income", "flag"]] = [0.5, 0, -1]
    suggestion = nb.check_assumptions(nb.naive_bayes("y ~ .", data), data).suggestion
    families = set(nb.naive_bayes(data=data, **suggestion).families.values())
    assert families.isdisjoint({"poisson", "lognormal", "bernoulli"})


@pytest.mark.parametrize(
    ("name", "response"),
    [("vehicle", "Class"), ("house_votes84", "Class"), ("glass", "type"), ("crabs", "sp")],
)
def test_it_lowers_held_out_log_loss_on_real_data(name, response):
    data = reference_data(name)
    train, test = data[data.index % 3 > 0], data[::3]
    fit = nb.naive_bayes(f"{response} ~ .", train)
    suggestion = nb.check_assumptions(fit, train).suggestion
    for calibrate in {False, suggestion.pop("calibrate", False)}:
        better = nb.naive_bayes(data=train, calibrate=calibrate, **suggestion)
        assert loss(better, test, response) < 0.9 * loss(fit, test, response)


def test_a_sound_model_is_left_as_it_is():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(400, 2)), columns=["a", "b c"]).assign(y=[0, 1] * 200)
    checks = nb.check_assumptions(nb.naive_bayes("y ~ .", data), data)
    assert checks.suggestion == {"formula": "y ~ a + `b c`"}


def test_it_keeps_the_fits_own_functions_and_options():
    def half(x):
        return x / 2

    data = lumpy().assign(w=2)
    kept = {"prior": {0: 1, 1: 3}, "weights": "w", "subset": "income < 9", "na_action": "omit"}
    checks = nb.check_assumptions(nb.naive_bayes("y ~ half(gain)", data, **kept), data)
    checks.suggestion["prior"].clear()
    assert checks.suggestion == {
        "formula": "y ~ half(gain)",
        "family": {"half(gain)": "binned"},
        **kept,
    }


def test_a_model_of_x_and_y_gets_no_formula():
    data = lumpy()
    x, y = data.drop(columns="y").to_numpy(), data["y"]
    checks = nb.check_assumptions(nb.naive_bayes(x, y), x, y)
    assert nb.naive_bayes(x, y, **checks.suggestion).families[3] == "binned"
    assert set(checks.dependence["remedy"]) <= {"", "calibrate=True"}


def test_lda_is_given_logs():
    data = lumpy()
    checks = nb.check_assumptions(nb.lda("y ~ income", data), data)
    assert checks.suggestion == {"formula": "y ~ log(income)"}


@each_spec()
def test_it_runs_as_it_stands_after_any_model(spec):
    data = varied()
    fit = spec.fit(data)
    suggested = getattr(nb, spec.method)(data=data, **nb.check_assumptions(fit, data).suggestion)
    assert loss(suggested, data) < 1.1 * loss(fit, data)


def test_words_are_kept_but_not_checked():
    data = lumpy(600).assign(note=["red fox", "blue fox", "red hen"] * 200)
    checks = nb.check_assumptions(nb.naive_bayes("y ~ words(note) + gain", data), data)
    families = nb.naive_bayes(data=data, **checks.suggestion).families
    assert "1 of 2 predictors" in repr(checks)
    assert list(families.values()) == ["multinomial", "binned"]


def test_what_tan_or_weights_allow_for_needs_no_remedy():
    votes = nb.datasets.house_votes84()
    assert len(nb.check_assumptions(nb.tan("Class ~ .", votes), votes).dependence) == 120 - 15
    found = nb.check_assumptions(nb.naive_bayes("Class ~ .", votes, calibrate=True), votes)
    assert not found.dependence["remedy"].str.contains("calibrate|drop").any()


@pytest.mark.parametrize("formula", ["y ~ income", "y ~ income + rent"])
def test_rounded_values_may_reach_zero_in_new_data(formula):
    data = lumpy(600).assign(income=lambda rows: rows["income"].round(3))
    data["rent"] = (data["income"] * np.random.default_rng(1).lognormal(0, 0.3, 600)).round(3)
    checks = nb.check_assumptions(nb.naive_bayes(formula, data), data)
    assert set(checks.normality["shape"]) == {"log-normal"}
    assert checks.suggestion != {"formula": formula}
    better = nb.naive_bayes(data=data, **checks.suggestion)
    assert better.predict({"income": 0, "rent": 0}, "raw").notna().all(axis=None)

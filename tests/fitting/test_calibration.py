import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

import bayesnb as nb
from bayesnb.fitting import fold_evidence
from tests.catalogue import allow_warnings, each_spec, pieces, varied
from tests.support import close, reference_data

DATA = varied(600)


def calibrated(formula, data, **options):
    return nb.naive_bayes(formula, data, calibrate=True, **options)


def signal(rows=4000):
    random = np.random.default_rng(0)
    y = random.integers(2, size=rows)
    return pd.DataFrame({"y": y, "x": random.normal(y)}), random


@each_spec(lambda spec: spec.method == "naive_bayes" and "calibrate" not in spec.options)
def test_every_family_keeps_its_parameters_and_explains_its_posteriors(spec):
    plain, fit = spec.fit(DATA), spec.fit(DATA, calibrate=True)
    assert (plain.term_weights == 1).all()
    assert (fit.term_weights >= 0).all() and (fit.term_weights != 1).all()  # noqa: PT018
    close(fit.tidy()["estimate"], plain.tidy()["estimate"], 0)
    close(softmax(fit.explain(DATA).groupby(level="row").sum(), axis=1), fit.predict(DATA, "raw"))


def test_five_copies_count_once():
    data, _ = signal()
    weights = calibrated(
        "y ~ .", data.assign(**{f"x{i}": data["x"] * i for i in range(2, 6)})
    ).term_weights
    assert weights.sum() == pytest.approx(1, abs=0.05)


def test_noise_and_near_identifiers_get_no_weight():
    data, random = signal()
    noise = pd.DataFrame(random.normal(size=(4000, 20))).add_prefix("noise")
    code = pd.Categorical(random.integers(2500, size=4000))
    weights = calibrated("y ~ .", data.join(noise).assign(code=code)).term_weights
    assert weights["x"] == pytest.approx(1, abs=0.05)
    assert weights["code"] < 0.15
    assert (weights.filter(like="noise") == 0).mean() >= 0.8


@allow_warnings
@pytest.mark.parametrize(("name", "response"), [("vehicle", "Class"), ("glass", "type")])
def test_it_beats_the_base_rate_where_the_plain_fit_does_not(name, response):
    data = reference_data(name)
    train, test = data[::2], data[1::2]
    plain, fit = (nb.naive_bayes(f"{response} ~ .", train, calibrate=x) for x in (False, True))
    base, actual = np.tile(plain.apriori, (len(test), 1)), test[response].cat.codes
    losses = [
        log_loss(actual, p) for p in (fit.predict(test, "raw"), base, plain.predict(test, "raw"))
    ]
    assert losses == sorted(losses)


def test_a_far_value_counts_no_more_than_the_limit():
    fit = calibrated("y ~ x", signal()[0])
    evidence = fit.explain({"x": 1e4}).loc[0, "x"]
    assert np.ptp(evidence) == pytest.approx(5 * fit.term_weights["x"])


def test_whole_weights_are_repeated_rows():
    titanic = nb.datasets.titanic()
    people = titanic.index.repeat(titanic).to_frame(index=False)
    by_table, by_person = (calibrated("Survived ~ .", data) for data in (titanic, people))
    close(by_table.term_weights, by_person.term_weights, 1e-3)


def test_a_prior_moves_the_odds_by_its_ratio():
    fit = calibrated("y ~ .", DATA)
    want = fit.predict(DATA, "raw") / fit.apriori * [7, 2, 1]
    got = calibrated("y ~ .", DATA, prior=[7, 2, 1]).predict(DATA, "raw")
    close(got, want.div(want.sum(axis=1), axis=0))


def test_chunks_give_the_same_weights_and_update_keeps_them():
    fit = calibrated("y ~ .", DATA)
    close(calibrated("y ~ .", pieces(DATA, 70)).term_weights, fit.term_weights, 1e-4)
    more = fit.update(varied(100, 5))
    close(more.term_weights, fit.term_weights, 0)
    close(more.tables["x"], nb.naive_bayes("y ~ x", pd.concat([DATA, varied(100, 5)])).tables["x"])
    with pytest.raises(nb.DataError, match="calibrate=True.*function that returns the chunks"):
        calibrated("y ~ .", iter(pieces(DATA, 70)))


@allow_warnings
def test_a_class_of_one_row_and_one_of_none():
    labels = pd.Categorical(["lone", *DATA["y"][1:]], ["none", "a", "b", "c", "lone"])
    posterior = calibrated("y ~ .", DATA.assign(y=labels)).predict(DATA, "raw")
    close(posterior.sum(axis=1), np.ones(600))
    assert posterior["none"].max() == 0 < posterior["lone"].mean() < 0.02


def test_cross_validation_weighs_the_terms_in_each_fold():
    folds = np.arange(600) % 3
    result = nb.cross_validate("y ~ .", DATA, folds, calibrate=True)
    close(
        result.posterior[folds == 0],
        calibrated("y ~ .", DATA[folds > 0]).predict(DATA[folds == 0], "raw"),
    )


@allow_warnings
def test_classes_that_some_folds_lack():
    data = DATA.assign(y=["lone", *DATA["y"][1:]])
    declared = calibrated("y ~ .", data.astype({"y": "category"}))
    close(calibrated("y ~ .", data).predict(data, "raw"), declared.predict(data, "raw"), 1e-6)
    close(calibrated({"x": [1, 2]}, ["a", "b"]).predict({"x": 1}, "raw"), [[0.5, 0.5]])


def test_the_order_of_the_classes_changes_nothing():
    reordered = DATA.assign(y=pd.Categorical(DATA["y"], ["c", "a", "b"]))
    got = calibrated("y ~ .", reordered).predict(DATA, "raw")[["a", "b", "c"]]
    close(got, calibrated("y ~ .", DATA).predict(DATA, "raw"), 1e-5)


@allow_warnings
@each_spec(lambda spec: spec.method == "naive_bayes" and "calibrate" not in spec.options)
@pytest.mark.parametrize("weights", [None, "w"])
def test_merged_folds_give_the_weights_of_refitted_ones(spec, weights, monkeypatch):
    data = DATA.assign(w=np.arange(600) % 3 + 1)
    data.loc[data.dropna().index[:8], "y"] = "rare"
    want = spec.fit(data, calibrate=True, weights=weights).term_weights
    monkeypatch.setattr(fold_evidence, "_WORTH_MERGING", 0)
    close(spec.fit(data, calibrate=True, weights=weights).term_weights, want, 1e-3)

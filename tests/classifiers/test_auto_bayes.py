import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import bayesnb as nb
from bayesnb.fitting.auto import search
from tests.catalogue import pieces, varied
from tests.support import close

NEW = varied(60, seed=99)


def tangled(rows=1500, seed=0):
    """Data that needs every kind of term."""
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.normal(size=(rows, 4)), columns=list("uvwx"))
    data[list("fgh")] = random.choice(["p", "q"], (rows, 3))
    odd = (data["f"] == data["g"]) * 2 - 1
    corner = (data["w"] > 0.3) & (data["x"] > 0) & (data["h"] == "p")
    score = 2 * data["u"] * data["v"] + 2 * odd + 6 * corner - 1
    data["y"] = np.where(random.random(rows) < expit(score), "yes", "no")
    return data.assign(w=data["w"].mask(random.random(rows) < 0.05))


def labelled(data, score, seed=0):
    return data.assign(y=np.random.default_rng(seed).random(len(data)) < expit(score))


def normals(rows, columns, seed=1):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def log_loss(fit, data, response="y"):
    logs = fit.predict(data, "log")
    return -logs.to_numpy()[np.arange(len(data)), logs.columns.get_indexer(data[response])].mean()


def raw(data, new, **options):
    return nb.auto_bayes("y ~ .", data, **options).predict(new, "raw")


@pytest.fixture(scope="module")
def fit():
    return nb.auto_bayes("y ~ .", tangled())


def test_it_finds_a_pair_a_joint_density_and_a_corner(fit):
    assert set(fit.families.values()) == {"curve", "levels", "pair", "density", "tree"}
    assert fit.term_weights.get("f:g", 0) + fit.term_weights.get("g:f", 0) > 0.5
    assert log_loss(fit, tangled(3000, 1)) < 0.42


def test_without_pairs_each_predictor_is_one_term():
    assert list(nb.auto_bayes("y ~ .", tangled(), pairs=False).tables) == list("uvwxfgh")
    with pytest.raises(TypeError, match="pairs is True or False, not 'no'"):
        nb.auto_bayes("y ~ .", tangled(), pairs="no")


def test_explanations_add_up_and_rows_stand_alone(fit):
    new = tangled(30, 1)
    new.loc[3, ["u", "f"]] = np.nan
    posteriors = fit.predict(new, "raw")
    close(softmax(fit.explain(new).groupby(level="row").sum(), axis=1), posteriors)
    close(pd.concat([fit.predict(new.iloc[[i]], "raw") for i in range(5)]), posteriors[:5], 1e-12)


def test_terms_that_are_read_together_score_as_they_do_apart(fit, monkeypatch):
    new = tangled(300, seed=3).drop(columns="y")
    new = new.mask(np.random.default_rng(0).random(new.shape) < 0.1)
    together = fit.predict(new, "raw")
    close(softmax(fit.explain(new).groupby("row").sum(), axis=1), together)
    monkeypatch.setattr("bayesnb.families.adaptive.counted._TERMS_AT_ONCE", 2)
    monkeypatch.setattr("bayesnb.core.parallel.BLOCK_CELLS", 512)
    close(fit.predict(new, "raw"), together)


def test_a_row_of_missing_cells_has_no_evidence(fit):
    explained = fit.explain(dict.fromkeys("uvwxfgh", np.nan)).loc[0]
    spreads = explained.drop("(prior)").diff(axis=1)["yes"]
    assert (spreads.abs() < 1e-12).all()


def test_saving_and_pickling_change_no_bit(fit, tmp_path):
    fit.save(tmp_path / "fit.json")
    for copy in nb.load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit)):
        close(copy.predict(tangled(50, 1), "log"), fit.predict(tangled(50, 1), "log"), 0)


def test_units_and_origin_do_not_matter(fit):
    def converted(data):
        return data.assign(u=data["u"] * 1e-7, v=data["v"] * 1.8 + 32, w=data["w"] * 3e11 - 5)

    new = tangled(200, 1)
    close(raw(converted(tangled()), converted(new)), fit.predict(new, "raw"), 1e-5)


def test_the_order_of_rows_columns_and_levels_does_not_matter(fit):
    data, new = tangled().sample(frac=1, random_state=0).iloc[:, ::-1], tangled(200, 1)
    data = data.astype({"f": pd.CategoricalDtype(["q", "p"])})
    close(raw(data, new), fit.predict(new, "raw"), 1e-4)


@pytest.mark.parametrize("data", [varied(300), varied(300)[["y", "f", "g"]]])
def test_weights_equal_repeated_rows(data):
    weights = np.arange(len(data)) % 4
    close(raw(data, data, weights=weights), raw(data.loc[data.index.repeat(weights)], data))


@pytest.mark.parametrize("scale", [0.01, 1000])
def test_survey_weights_do_not_make_it_sure(scale):
    data = labelled(normals(3000, 5), normals(3000, 5)["x0"])
    weights = np.random.default_rng(0).integers(1, 4, 1000) * scale
    weighted = nb.auto_bayes("y ~ .", data[:1000], weights=weights)
    plain = nb.auto_bayes("y ~ .", data[:1000])
    assert log_loss(weighted, data[1000:]) < log_loss(plain, data[1000:]) + 0.01


def test_a_prior_moves_the_odds_by_its_ratio(fit):
    new = tangled(20, 1)
    want = fit.predict(new, "raw") / fit.apriori * [0.9, 0.1]
    close(raw(tangled(), new, prior=[0.9, 0.1]), want.div(want.sum(axis=1), axis=0))


def test_chunks_and_dask_equal_the_whole(fit):
    data, new = tangled().sort_values("y"), tangled(50, 1)
    for source in pieces(data, 400), dd.from_pandas(data, 3, sort=False):
        close(raw(source, new), fit.predict(new, "raw"))


def test_the_tables_count_rows_outside_the_sample(monkeypatch):
    monkeypatch.setattr(search, "_SAMPLE_ROWS", 500)
    data = varied(5000).sort_values("y")
    data.loc[data.index[:3], "f"] = "rare"
    fit = nb.auto_bayes("y ~ .", pieces(data, 1000))
    assert fit.nobs == 5000
    assert fit.tables["f"]["rare"].idxmax() == "a"
    assert (
        log_loss(fit, varied(2000, 5))
        < log_loss(nb.naive_bayes("y ~ .", data), varied(2000, 5)) + 0.05
    )


def test_update_adds_to_the_tables_and_keeps_the_weights(fit):
    more = tangled(500, 2)
    more.loc[more["y"] == "yes", "h"] = "r"
    updated = fit.update(more)
    assert (updated.nobs, fit.nobs) == (2000, 1500)
    assert updated.term_weights.equals(fit.term_weights)
    assert updated.tables["h"]["r"].idxmax() == "yes"


def test_a_class_that_comes_by_update_is_noted():
    iris = nb.datasets.iris()
    with pytest.warns(nb.BayesnbWarning, match="chosen without class 'setosa'"):
        nb.auto_bayes("Species ~ .", iris[50:]).update(iris[:50])


@pytest.mark.parametrize(("rows", "columns"), [(100, 90), (600, 20), (200, 500)])
def test_noise_gives_nearly_the_prior(rows, columns):
    data = labelled(normals(rows + 1000, columns), 0)
    data["id"] = pd.Categorical(data.index % (rows + 1))
    with pytest.warns(nb.BayesnbWarning, match="skipped as missing"):
        assert log_loss(nb.auto_bayes("y ~ .", data[:rows]), data[rows:]) < np.log(2) + 0.04


def test_a_pair_is_found_among_many_predictors():
    data = normals(1500, 300)
    fit = nb.auto_bayes("y ~ .", labelled(data, 3 * np.sign(data["x17"] * data["x250"])))
    assert fit.term_weights.idxmax() in ("x17:x250", "x250:x17")


def test_a_partial_effect_is_in_the_predictors_own_table():
    data = normals(2000, 2)
    data = labelled(data.assign(x0=data["x0"] + 3 * data["x1"]), 3 * data["x0"])
    fit = nb.auto_bayes("y ~ .", data, pairs=False)
    # x1 says nothing alone, but it is the noise in x0.
    table = fit.tables["x1"].loc[True]
    assert table.iloc[5] > table.iloc[-5] + 3
    explained = fit.explain({"x0": 0, "x1": -9}).loc[0, "x1"]
    close(explained, fit.tables["x1"].iloc[:, 0] * fit.term_weights["x1"])


def test_a_spike_at_zero_has_its_own_evidence():
    random = np.random.default_rng(0)
    amounts = random.lognormal(size=4000) * (random.random(4000) < 0.3)
    data = labelled(pd.DataFrame({"x": amounts}), np.where(amounts == 0, 2, np.log(amounts + 1e-9)))
    chances = raw(data, {"x": [0, 0.15, 8]})[True]
    close(chances, expit([2, np.log(0.15), np.log(8)]), 0.1)


def test_a_missing_value_speaks_where_it_is_informative_but_an_unseen_level_never():
    data = varied(900)
    data.loc[(data["y"] == "a") & (data.index % 2 == 0), "f"] = None
    fit = nb.auto_bayes("y ~ f", data)
    assert fit.tables["f"]["(missing)"].idxmax() == "a"
    assert fit.predict({"f": None}, "raw")["a"].item() > 0.7
    with pytest.warns(nb.BayesnbWarning, match="'new' in 'f'"):
        assert (fit.explain({"f": "new"}).loc[0, "f"] == 0).all()


def test_a_rule_says_which_rows_get_its_evidence():
    data = tangled().dropna().round(2)
    fit = nb.auto_bayes("y ~ .", data)
    name = next(name for name, family in fit.families.items() if family == "tree")
    explained, covered = fit.explain(data).xs(name, level="term"), 0
    for rule, evidence in fit.tables[name].items():
        query = rule.replace(" = ", " == ").replace("= p", "= 'p'").replace("= q", "= 'q'")
        rows = data.query(query.replace("&", "and")).index
        close(explained.loc[rows] - evidence * fit.term_weights[name], np.zeros((len(rows), 2)))
        covered += len(rows)
    assert covered == len(data)


def test_it_prints_the_strongest_term_first():
    text = repr(nb.auto_bayes("credit_risk ~ .", nb.datasets.german_credit()))
    assert text.split("strength\n")[1].startswith("status ")


def test_words_and_joint_are_weighted_terms():
    books = nb.datasets.austen()
    train, test = books[books.index % 3 > 0], books[books.index % 3 == 0]
    fit, plain = (
        function("book ~ words(text) + nchar(text)", train)
        for function in (nb.auto_bayes, nb.naive_bayes)
    )
    assert log_loss(fit, test, "book") < 0.6 * log_loss(plain, test, "book")
    written = nb.auto_bayes("y ~ joint(u, v)", tangled(), pairs=False)
    assert written.term_weights["joint(u, v)"] > 0.5


def test_it_is_a_method_of_cross_validate_and_tune():
    data = tangled(600)
    tuned = nb.tune("y ~ .", data, {"pairs": [False, True]}, folds=3, seed=0, method="auto_bayes")
    assert len(tuned.best.tables) > 7


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize("rows", [1, 2, 5, 30])
@pytest.mark.parametrize("size", [1, 1e300, 1e-300])
def test_little_or_extreme_data_gives_posteriors(rows, size):
    data = varied(rows).assign(z=lambda x: x["z"] * size, blank=np.nan, same=1)
    fit = nb.auto_bayes("y ~ .", data)
    close(fit.predict(NEW.assign(blank=3, same=2), "raw").sum(axis=1, skipna=False), np.ones(60))
    assert "A-priori" in repr(fit)

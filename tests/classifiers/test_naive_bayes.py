"""The call and its result."""

import contextlib
import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.catalogue import each_spec, varied
from tests.support import close, mixed

IRIS, MIXED = nb.datasets.iris(), mixed(300)


def raw(*arguments, new=MIXED, **options):
    return nb.naive_bayes(*arguments, **options).predict(new, type="raw")


def test_every_spelling_of_the_data_gives_one_model():
    x, y = IRIS.iloc[:, :4], IRIS["Species"]
    want = raw("Species ~ .", IRIS, new=IRIS)
    close(raw(x, y, new=x), want)
    close(raw(x=x, y=y.tolist(), new=x), want)
    close(raw(x.to_numpy(), y.to_numpy(), new=x.to_numpy()), want)
    close(raw(x.to_numpy().tolist(), y, new=x.to_numpy().tolist()), want)
    close(raw("Species ~ .", IRIS.to_dict("list"), new=IRIS.to_dict("records")), want)


def test_one_row_may_be_a_dict_or_a_series():
    fit = nb.naive_bayes("y ~ .", MIXED)
    want = fit.predict(MIXED.loc[[7]], type="raw")
    pd.testing.assert_frame_equal(fit.predict(MIXED.loc[7], type="raw"), want)
    close(fit.predict(MIXED.loc[7].to_dict(), type="raw"), want)


def test_the_three_types_agree_and_keep_the_index():
    new = MIXED.set_axis(MIXED.index[::-1] * 2)
    fit = nb.naive_bayes("y ~ .", MIXED)
    classes, posteriors, logs = (fit.predict(new, type) for type in ("class", "prob", "log"))
    close(np.exp(logs), posteriors)
    assert classes.tolist() == posteriors.idxmax(axis=1).tolist()
    assert classes.cat.categories.tolist() == posteriors.columns.tolist() == ["a", "b", "c"]
    assert all(result.index.equals(new.index) for result in (classes, posteriors, logs))


@pytest.mark.parametrize("labels", [[2, 10], [False, True], ["b", "B"], [1.0, 3.0]])
def test_labels_keep_their_type_and_order(labels):
    fit = nb.naive_bayes("y ~ x", {"y": labels[::-1] * 2, "x": [9, 1, 8, 2]})
    assert [(x, type(x)) for x in fit.levels] == [(x, type(x)) for x in labels]
    assert fit.predict({"x": [0, 10]}).tolist() == labels


def test_a_tie_goes_to_the_first_level():
    y = pd.Categorical(list("zzaa"), ["z", "a"])
    assert nb.naive_bayes("y ~ x", {"y": y, "x": [0, 1, 1, 0]}).predict({"x": 0.3})[0] == "z"


@pytest.mark.parametrize(
    ("prior", "want"),
    [
        (None, [0.6, 0.3, 0.1]),
        ("uniform", [1 / 3] * 3),
        ("smoothed", [14 / 26, 8 / 26, 4 / 26]),
        ([1, 1, 2], [0.25, 0.25, 0.5]),
        ({"c": 5, "a": 3, "b": 2}, [0.3, 0.2, 0.5]),
        (pd.Series({"b": 1, "c": 0, "a": 1}), [0.5, 0.5, 0]),
    ],
)
def test_priors(prior, want):
    data = {"y": ["a"] * 12 + ["b"] * 6 + ["c"] * 2, "f": ["u", "v"] * 10}
    fit = nb.naive_bayes("y ~ f", data, prior, laplace=2)
    close(fit.apriori, want)
    close(fit.predict({"f": None}, type="raw"), [want])
    assert fit.counts.tolist() == [12, 6, 2]


def test_a_prior_in_level_order_is_refused_where_the_locale_decides_that_order():
    data = pd.DataFrame({"y": ["é", "z"] * 2, "x": [1, 2, 3, 5]})
    with pytest.raises(nb.DataError, match="locale"):
        nb.naive_bayes("y ~ x", data, [0.2, 0.8])
    declared = data.astype({"y": pd.CategoricalDtype(["é", "z"])})
    assert nb.naive_bayes("y ~ x", declared, [0.2, 0.8]).apriori["z"] == 0.8


def test_a_column_of_weights_is_not_a_predictor():
    weights = np.arange(len(MIXED)) % 3
    fit = nb.naive_bayes("y ~ .", MIXED.assign(w=weights), weights="w")
    assert list(fit.tables) == ["x", "z", "n", "f"]
    close(fit.predict(MIXED, "raw"), raw("y ~ .", MIXED.loc[MIXED.index.repeat(weights)]))


def test_subset_is_a_mask_or_an_expression():
    kept = (MIXED["z"] < 6) & (MIXED["x"] > -1)
    want = raw("y ~ .", MIXED[kept])
    close(raw("y ~ .", MIXED, subset=kept), want)
    close(raw("y ~ .", MIXED, subset="z < 6 & x > -1"), want)


def test_na_action():
    assert nb.naive_bayes("y ~ .", MIXED).nobs == len(MIXED)
    close(nb.naive_bayes("y ~ .", MIXED).tables["x"], MIXED.groupby("y")["x"].agg(["mean", "std"]))
    close(raw("y ~ .", MIXED, na_action="omit"), raw("y ~ .", MIXED.dropna()))
    assert nb.naive_bayes("y ~ z", MIXED, na_action="fail").nobs == len(MIXED)
    with pytest.raises(nb.DataError, match=f"'x' is missing in row {MIXED['x'].isna().idxmax()}"):
        nb.naive_bayes("y ~ z + x", MIXED, na_action="fail")


def test_a_family_given_alone_takes_the_predictors_of_its_kind():
    with pytest.warns(nb.BayesnbWarning, match="takes kernel"):
        fit = nb.naive_bayes("y ~ z + f", MIXED, kernel=True, family="lognormal")
    assert dict(fit.families) == {"z": "lognormal", "f": "categorical"}
    fit = nb.naive_bayes("y ~ z + n + x", MIXED, kernel=True, family={"n": "poisson"})
    assert list(fit.families.values()) == ["kde", "poisson", "kde"]


def test_a_familys_own_options_win():
    family = {"x": nb.families.kde(bw=0.5), "z": "kde", "f": nb.families.categorical(laplace=0)}
    with pytest.warns(nb.BayesnbWarning, match="takes laplace"):
        fit = nb.naive_bayes("y ~ x + z + f", MIXED, bw=3, adjust=2, laplace=9, family=family)
    assert (fit.tables["x"]["a"].bw, fit.tables["z"]["a"].bw) == (1, 6)
    close(fit.tables["f"], pd.crosstab(MIXED["y"], MIXED["f"], normalize="index"))


@each_spec()
def test_nothing_handed_out_can_change_a_fit(spec):
    data = varied()
    fit = pickle.loads(pickle.dumps(spec.fit(data)))
    before = repr(fit), fit.predict(data, "raw")
    tables = fit.tables.values() if hasattr(fit, "tables") else [fit.means]
    for part in [fit.apriori, fit.counts, fit.predict(data, "raw"), *tables]:
        if isinstance(part, pd.Series | pd.DataFrame):
            part.iloc[:] = 0
            with contextlib.suppress(ValueError, TypeError):
                part.axes[-1].values[0] = part.axes[-1][-1]
            part.index.name = "changed"
        else:
            part["a"].y[:] = 0
    fit.levels.clear()
    with pytest.raises(AttributeError, match="immutable"):
        fit.call = "other"
    with pytest.raises(AttributeError, match="immutable"):
        del fit.levels
    assert repr(fit) == before[0]
    pd.testing.assert_frame_equal(fit.predict(data, "raw"), before[1])


@each_spec()
def test_a_fit_lets_go_of_its_frame(spec):
    data, new = varied(), varied(20, seed=3)
    fit, watched = spec.fit(data), weakref.ref(data)
    data.iloc[:, 1:4] = 1
    del data
    gc.collect()
    assert watched() is None
    close(fit.predict(new, "raw"), spec.raw(varied(), new), 0)


def test_five_thousand_predictors_fit_by_name_and_print_briefly():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 5000))).add_prefix("g")
    data = x.assign(y=["a", "b"] * 15)
    fit = nb.naive_bayes("y ~ " + " + ".join(x.columns), data)
    close(fit.predict(data, "log"), nb.naive_bayes("y ~ .", data).predict(data, "log"))
    close(fit.tables["g4999"]["sd"], data.groupby("y")["g4999"].std())
    assert len(repr(fit)) < 3000
    assert len(fit._repr_html_()) < 40_000


@pytest.mark.parametrize("option", [{"bw": 2}, {"bw": "SJ"}, {"adjust": 2}, {"laplace": 1}])
@pytest.mark.parametrize("function", [nb.naive_bayes, nb.cross_validate])
def test_an_option_that_no_family_takes_is_named(function, option):
    with pytest.warns(
        nb.BayesnbWarning, match=f"takes {next(iter(option))}, so that had no effect"
    ):
        function("y ~ z", MIXED, **option)
    function("y ~ z + f", MIXED, kernel=True, **option)


def test_a_threshold_that_looks_like_a_cutoff_points_to_classify():
    fit = nb.naive_bayes("y ~ f", MIXED)
    fit.predict(MIXED, threshold=0.01)
    with pytest.warns(nb.BayesnbWarning, match="not a cutoff.*classify"):
        fit.predict(MIXED, threshold=0.3)


def test_log_posteriors_keep_the_order_of_sure_rows():
    fit = nb.naive_bayes({"x": [-1, 0, 1, 3, 4, 5]}, list("aaabbb"))
    logs = fit.predict({"x": [20, 30, 40]}, "log")["b"]
    assert logs.tolist() == pytest.approx(-np.exp([-72.0, -112, -152]), rel=1e-9, abs=0)


@pytest.mark.parametrize("function", [nb.naive_bayes, nb.lda, nb.qda])
def test_a_prior_given_to_predict_is_that_of_a_fit(function):
    data, prior = MIXED.dropna(), {"c": 1, "a": 5, "b": 4}
    fit = function("y ~ x + z", data)
    before = fit.predict(data, "raw")
    close(
        fit.predict(data, "raw", prior=prior),
        function("y ~ x + z", data, prior).predict(data, "raw"),
    )
    close(fit.predict(data, "raw"), before, 0)

import numpy as np
import pytest
from statsmodels.stats.weightstats import DescrStatsW

import bayesnb as nb
from tests.support import close, r_output, reference_data

PIMA, PROC = reference_data("pima").dropna(), r_output("roc")


def curve(name, rows=PIMA, positive="Yes", **options):
    return nb.roc(rows[name], rows["type"], positive, **options)


@pytest.mark.parametrize("name", PROC)
def test_two_curves_get_procs_paired_test(name):
    want = PROC[name]
    result = nb.compare(curve(name), curve(want["other"]))
    close(result[["statistic", "p_value"]], [want["statistic"], want["p_value"]])
    close(result[["lower", "upper"]], want["gap"])


def test_weights_are_repeated_rows():
    rows = PIMA.loc[PIMA.index.repeat(PIMA["npreg"])]
    weighted = nb.compare(*(curve(x, weights=PIMA["npreg"]) for x in ("glu", "age")))
    close(weighted, nb.compare(curve("glu", rows), curve("age", rows)))


def test_a_curve_is_no_different_from_itself():
    result = nb.compare(curve("glu"), nb.roc(PIMA["glu"].to_numpy() * 2, PIMA["type"], "Yes"))
    assert result[["difference", "std_error", "p_value"]].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "other",
    [
        curve("age", PIMA[1:]),
        curve("age", positive="No"),
        curve("age", weights=PIMA["bp"]),
        curve("age", PIMA.iloc[[2, 1, 0, *range(3, 200)]]),
    ],
)
def test_unpaired_curves_are_refused(other):
    with pytest.raises(nb.DataError, match="not paired"):
        nb.compare(curve("glu"), other)


def validated(formula="type ~ bp", rows=PIMA, folds=5, seed=1, **options):
    return nb.cross_validate(formula, rows, folds, seed, **options)


@pytest.mark.parametrize("metric", ["accuracy", "log_loss", "auc", "f1"])
def test_cross_validations_get_a_paired_t_test_with_its_variance_corrected(metric):
    a, b = validated("type ~ glu + age", repeats=4), validated(repeats=4)
    gaps = (a.score(metric) - b.score(metric)).to_numpy()
    # Nadeau and Bengio multiply the variance of the mean by 1 + 20 folds * test rows / train rows.
    widened = DescrStatsW(gaps.mean() + (gaps - gaps.mean()) * np.sqrt(1 + 20 / 4))
    result = nb.compare(a, b, metric, level=0.9)
    close(result[["statistic", "p_value", "df"]], widened.ttest_mean())
    close(result[["lower", "upper"]], widened.tconfint_mean(0.1))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (validated(seed=2), "folds differ"),
        (validated(repeats=2), "folds differ"),
        (validated(rows=PIMA[1:]), "same rows"),
        (validated("I(age > 30) ~ bp", folds=validated().folds), "same classes"),
        (validated(weights=PIMA["bp"]), "weights"),
        (curve("bp"), "CrossValidation and Roc"),
    ],
)
def test_unpaired_cross_validations_are_refused(other, message):
    with pytest.raises((TypeError, nb.DataError), match=message):
        nb.compare(validated(), other)


def test_folds_of_one_row_have_no_area_to_compare():
    with pytest.raises(nb.DataError, match="larger folds"):
        nb.compare(validated(folds="loo"), validated("type ~ glu", folds="loo"), "auc")

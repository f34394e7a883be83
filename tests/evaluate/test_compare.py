import pytest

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

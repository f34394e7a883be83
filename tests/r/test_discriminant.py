import warnings

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb import r
from tests.support import close, r_output, reference_data

IN_R = r_output("singular")
IRIS = nb.datasets.iris()
SUMMED = IRIS.assign(total=IRIS["Sepal.Length"] + 2 * IRIS["Petal.Width"])
I, J = np.arange(1, 61)[:, None], np.arange(1, 91)  # noqa: E741
WIDE = pd.DataFrame(np.sin((I * J) ** 1.1) * 10 ** (J % 4) + I % 3 / 2).add_prefix("X")
WIDE.insert(0, "y", np.array(list("abc"))[I[:, 0] % 3])
FRAMES = {
    "summed": SUMMED,
    "nearly": SUMMED.assign(total=SUMMED["total"] + 1e-5 * np.sin(np.arange(1, 151))),
    "wide": WIDE,
    "mushrooms_whole": nb.datasets.mushrooms().drop(columns=["veil-type", "stalk-root"]),
    "german_credit": nb.datasets.german_credit(),
}
FITS = {
    "collinear": lambda d: r.lda("Species ~ .", d),
    "nearly_collinear": lambda d: r.lda("Species ~ .", d),
    "tolerance": lambda d: r.lda("sex ~ FL + RW + CL + CW + BD", d, tol=0.05),
    "wide": lambda d: r.lda("y ~ .", d),
    "wide_dimen": lambda d: r.lda("y ~ .", d),
    "mushrooms": lambda d: nb.lda("class ~ .", d),
    "mle": lambda d: r.lda("type ~ .", d, method="mle"),
    "dimen": lambda d: r.lda("type ~ .", d, prior=[1, 2, 3, 4, 5, 6]),
    "dimen_prior": lambda d: r.lda("Age ~ .", d),
    "dimen_beyond": lambda d: r.lda(d.iloc[:, :4], d["Species"]),
    "qda_mle_prior": lambda d: r.qda("Class ~ .", d, method="mle"),
    "cv": lambda d: r.lda("type ~ .", d, CV=True),
    "cv_factors_prior": lambda d: r.lda("Age ~ .", d, prior=[1, 2, 3, 4], CV=True),
    "cv_collinear": lambda d: r.lda("Species ~ .", d, CV=True),
    "cv_mle": lambda d: r.lda("Species ~ Sepal.Width", d, method="mle", CV=True),
    "cv_incomplete": lambda d: r.lda("type ~ .", d, na_action="na.omit", CV=True),
    "cv_subset": lambda d: r.lda("Species ~ .", d, subset="Sepal.Width > 2.6", CV=True),
    "qda_cv": lambda d: r.qda(x=d.drop(columns="Class"), grouping=d["Class"], CV=True),
    "qda_cv_mle": lambda d: r.qda("Eth ~ .", d, method="mle", CV=True),
    "products": lambda d: r.lda("Eth ~ (Sex + Lrn + Days)^2 + poly(Days, 2):Age", d),
    "cv_products": lambda d: r.qda("sp ~ sex * FL + poly(RW, 2)", d, CV=True),
    "rda_products": lambda d: nb.rda("sp ~ sex * FL + RW:CL", d, gamma=0.001, lambda_=0.5),
    "rda": lambda d: nb.rda("type ~ .", d, gamma=0.05, lambda_=0.2),
    "rda_prior": lambda d: nb.rda("Class ~ .", d, [1, 2, 3, 4], gamma=0, lambda_=0.6),
    "rda_spheres": lambda d: nb.rda("Species ~ .", d, gamma=1, lambda_=0),
    "rda_collinear": lambda d: nb.rda("Species ~ .", d, gamma=0.01, lambda_=1),
    "rda_factors": lambda d: nb.rda("credit_risk ~ . - amount", d, gamma=0.1, lambda_=0.3),
    "rda_wide": lambda d: nb.rda("y ~ .", d.iloc[:, :61], gamma=0.3, lambda_=0.5),
}
PREDICTIONS = {
    "wide_dimen": {"dimen": 1},
    "dimen": {"dimen": 2},
    "dimen_prior": {"prior": [1, 2, 3, 4], "dimen": 2},
    "dimen_beyond": {"dimen": 7},
    "qda_mle_prior": {"prior": [4, 3, 2, 1]},
}
SINGULAR = ("collinear", "nearly_collinear", "tolerance", "wide", "wide_dimen", "mushrooms")


@pytest.mark.parametrize("name", IN_R)
def test_posteriors_scores_and_singular_values_are_those_of_r(name):
    want = IN_R[name]
    frame = FRAMES[want["data"]] if want["data"] in FRAMES else reference_data(want["data"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", nb.BayesnbWarning)
        got = FITS[name](frame[frame.index % 3 != 2])
    assert len(caught) == (name in (*SINGULAR, "cv_collinear", "products"))
    if want["svd"]:
        np.testing.assert_allclose(got.svd, want["svd"], rtol=1e-8)
    if isinstance(got, nb.Fit):
        got = r.predict(got, frame.loc[want["rows"]], **PREDICTIONS.get(name, {}))
    close(got["posterior"].loc[want["rows"]], want["posterior"], 1e-8)
    assert list(got["class"]) == list(got["posterior"].idxmax(axis=1))
    if want["x"]:
        close(got["x"] * np.sign((got["x"] * np.array(want["x"])).sum()), want["x"], 1e-8)


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize(
    ("formula", "data", "row"),
    [
        ("y ~ .", WIDE[:20], 4),
        ("Species ~ .", IRIS.assign(rare=["common"] * 70 + ["rare"] + ["common"] * 79), 70),
    ],
)
def test_a_row_that_alone_spans_a_direction_is_left_out_all_the_same(formula, data, row):
    prior = nb.lda(formula, data).apriori
    want = nb.lda(formula, data.drop(row), prior).predict(data.loc[[row]], "log")
    close(r.lda(formula, data, CV=True)["posterior"].loc[[row]], np.exp(want))


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
def test_a_row_that_its_class_cannot_do_without_goes_to_another():
    alone = r.lda("Species ~ .", IRIS[49:], CV=True)["posterior"].loc[49]
    close(alone[1:], nb.lda("Species ~ .", IRIS[50:]).predict(IRIS.loc[49], "raw").iloc[0, 1:])
    assert (
        r.qda("Species ~ .", IRIS[:105], CV=True)["posterior"].loc[100:, "virginica"] == 0
    ).all()


@pytest.mark.parametrize(
    "use",
    [
        lambda result: r.table(result, IRIS["Species"]),
        lambda result: r.CrossTable(IRIS["Species"], result),
        lambda result: result == IRIS["Species"],
        lambda result: IRIS["Species"] != result,
        lambda result: nb.confusion_matrix(result, IRIS["Species"]),
    ],
)
def test_a_forgotten_part_gets_its_remedy(use):
    with pytest.raises(TypeError, match=r"\['class'\]"):
        use(r.predict(r.lda("Species ~ .", IRIS), IRIS))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: r.lda("Species ~ .", IRIS, method="t"), ValueError, "no port"),
        (lambda: r.lda("Species ~ .", IRIS, tol=-1), ValueError, "tol must"),
        (lambda: r.qda("Species ~ .", IRIS, CV="yes"), TypeError, "True or False"),
        (lambda: r.qda("Species ~ .", [IRIS, IRIS], CV=True), TypeError, "in memory"),
        (lambda: r.lda("Survived ~ .", nb.datasets.titanic(), CV=True), TypeError, "has cells"),
        (lambda: r.predict(r.qda("Species ~ .", IRIS), IRIS, dimen=1), TypeError, "for lda"),
        (lambda: r.predict(r.lda("Species ~ .", IRIS), IRIS, dimen=0), ValueError, "from 1"),
    ],
)
def test_bad_input_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()

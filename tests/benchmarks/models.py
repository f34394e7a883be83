"""Jobs that fit a model and then compute posteriors."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars
from sklearn import discriminant_analysis, naive_bayes, preprocessing
from sklearn.pipeline import make_pipeline

import bayesnb as nb
from tests.benchmarks.data import Shape
from tests.benchmarks.peers import Python, R


@dataclass(frozen=True)
class Job:
    """One of `new_rows`, where the fit is another job's, shows its prediction alone."""

    name: str
    shape: Shape
    ours: Python
    peers: tuple = ()
    new_rows: int | None = None


def posteriors(fit, new):
    return fit.predict(new, type="raw")


def formula(text="y ~ .", fitter=nb.naive_bayes, **options):
    return Python(
        "bayesnb", lambda d: fitter(text, d.frame, weights=d.weights, **options), posteriors
    )


def x_and_y(view=lambda data: data, **options):
    return Python("bayesnb", lambda d: nb.naive_bayes(d.x, d.y, **options), posteriors, view=view)


def sklearn(model, tolerance=1e-9, view=lambda data: data):
    def fit(data):
        weights = {} if data.weights is None else {"sample_weight": data.weights}
        return model().fit(data.x, data.codes, **weights)

    return Python("scikit-learn", fit, lambda fit, new: fit.predict_proba(new), tolerance, view)


def naivebayes(arguments="", tolerance=1e-9, threshold=1e-300):
    fit = f"naivebayes::naive_bayes(x, y{arguments})"
    return R(
        "naivebayes", fit, f"predict(fit, new, type = 'prob', threshold = {threshold})", tolerance
    )


def matrix_interface(function, arguments="", tolerance=1e-9):
    fit = f"naivebayes::{function}_naive_bayes(X, y{arguments})"
    return R("naivebayes", fit, "predict(fit, New, type = 'prob')", tolerance)


def as_array(data):
    return replace(data, x=np.ascontiguousarray(data.x))


def as_codes(data):
    return replace(data, x=pd.DataFrame({name: x.cat.codes for name, x in data.x.items()}))


def as_polars(data):
    return replace(data, x=polars.from_pandas(data.x))


def gaussian_nb(tolerance=1e-4, **options):
    """It divides by n, not n - 1, so it agrees only as closely as the classes are large."""
    return sklearn(naive_bayes.GaussianNB, tolerance, **options)


def encoded(encoder):
    return lambda: make_pipeline(encoder(), naive_bayes.CategoricalNB())


def quantile_bins():
    return preprocessing.KBinsDiscretizer(
        10, encode="ordinal", subsample=None, quantile_method="linear"
    )


def logged():
    return make_pipeline(preprocessing.FunctionTransformer(np.log), naive_bayes.GaussianNB())


def kernel_peer(arguments="", tolerance=0.02):
    """Its density is a grid of 512 points, so it is the less exact of the two."""
    return (naivebayes(f", usekernel = TRUE{arguments}", tolerance),)


BIG, IRIS, SMALL = Shape(), Shape("iris"), Shape(rows=3000, predictors=12, classes=4)
FACTORS, TEXT = Shape("factor"), Shape("text", 200_000, 50_000, 20)
MUSHROOMS = Shape("mushrooms")
NORMAL_PEERS = (gaussian_nb(), matrix_interface("gaussian"))
FACTOR_PEERS = (sklearn(naive_bayes.CategoricalNB, view=as_codes), naivebayes(", laplace = 1"))
STRING_PEERS = (sklearn(encoded(preprocessing.OrdinalEncoder)), naivebayes(", laplace = 1"))
SMALL_PEERS = (gaussian_nb(0.02), naivebayes())
LDA = sklearn(discriminant_analysis.LinearDiscriminantAnalysis, 1e-4)
LSQR = sklearn(lambda: discriminant_analysis.LinearDiscriminantAnalysis("lsqr"), 1e-4)
MASS_LDA = R("MASS", "MASS::lda(X, y)", "predict(fit, New)$posterior")
QDA = sklearn(discriminant_analysis.QuadraticDiscriminantAnalysis, 1e-4)
ALL_JOINT = f"y ~ joint({', '.join(f'x{j}' for j in range(20))})"
R_LAYER = Python(
    "bayesnb",
    lambda d: nb.r.naiveBayes("y ~ .", d.frame),
    lambda fit, new: nb.r.predict(fit, new, type="raw"),
)
SMOOTHED = formula(laplace=1)

SOME = Shape(rows=400_000)
COUNTS, LEVELS = replace(SOME, kind="count"), replace(SOME, kind="factor")

# fmt: off
LARGE = [
    Job("normal", BIG, formula(), NORMAL_PEERS),
    Job("kernel", BIG, formula(kernel=True), kernel_peer()),
    Job("lda", BIG, formula(fitter=nb.lda), (LSQR,)),
    Job("qda", BIG, formula(fitter=nb.qda), (QDA,)),
    Job("factors", FACTORS, SMOOTHED, FACTOR_PEERS),
    Job("strings", Shape("string"), SMOOTHED, STRING_PEERS),
    Job("normal, 50 classes", Shape(rows=200_000, predictors=30, classes=50), formula(),
        (gaussian_nb(1e-3), matrix_interface("gaussian"))),
    Job("normal, wide", Shape(rows=2000, predictors=5000), formula(),
        (gaussian_nb(0.01), matrix_interface("gaussian"))),
    Job("multinomial, sparse", TEXT, x_and_y(family="multinomial", laplace=1),
        (sklearn(naive_bayes.MultinomialNB),)),
    Job("complement, sparse", TEXT, x_and_y(family="complement", laplace=1, prior="uniform"),
        (sklearn(naive_bayes.ComplementNB),)),
    Job("bernoulli, sparse", replace(TEXT, kind="presence"), x_and_y(family="bernoulli", laplace=1),
        (sklearn(naive_bayes.BernoulliNB),)),
]
VARIANTS = [
    Job("normal, x and y", SOME, x_and_y(as_array), (gaussian_nb(view=as_array), NORMAL_PEERS[1])),
    Job("normal, bayesnb.r", SOME, R_LAYER, NORMAL_PEERS),
    Job("normal, Polars", SOME, x_and_y(as_polars), (gaussian_nb(view=as_polars),)),
    Job("joint()", SOME, formula(ALL_JOINT), (replace(QDA, tolerance=1e-3),)),
    Job("binned", SOME, formula(family="binned", laplace=1),
        (sklearn(encoded(quantile_bins), 1e-6),)),
    Job("normal, weights", replace(SOME, weighted=True), formula(), (gaussian_nb(),)),
    Job("normal, missing cells", replace(SOME, missing=0.05), formula(), (naivebayes(),)),
    Job("normal, narrow", Shape(rows=2_000_000, predictors=2, classes=2), formula(), NORMAL_PEERS),
    Job("lognormal", replace(SOME, kind="skewed"), formula(family="lognormal"),
        (sklearn(logged, 1e-4),)),
    Job("poisson", COUNTS, formula(family="poisson"), (matrix_interface("poisson"),)),
    Job("multinomial, dense", COUNTS, formula(family="multinomial", laplace=1),
        (sklearn(naive_bayes.MultinomialNB), matrix_interface("multinomial", ", laplace = 1"))),
    Job("a:b", Shape("factor", predictors=2), formula("y ~ x0:x1"),
        (R("naivebayes", "naivebayes::naive_bayes(data.frame(j = x$x0:x$x1), y)",
           "predict(fit, data.frame(j = new$x0:new$x1), type = 'prob')"),)),
    Job("factors, weights", replace(LEVELS, weighted=True), SMOOTHED, FACTOR_PEERS[:1]),
    Job("factors, missing cells", replace(LEVELS, missing=0.05), SMOOTHED, FACTOR_PEERS[1:]),
    Job("factors, 1,000 levels", Shape("factor", 300_000, 7, 3, 1000), SMOOTHED, FACTOR_PEERS),
    Job("strings as objects", replace(SOME, kind="object"), SMOOTHED, STRING_PEERS[1:]),
    Job("mixed, missing cells", Shape("mixed", 200_000, 33, 7, 5, 0.1), formula(), (naivebayes(),)),
    Job("kernel, skewed", Shape("skewed", 300_000, 9, 3), formula(kernel=True),
        (replace(*kernel_peer("", 0.05), share=0.9),)),
    Job("kernel, SJ", Shape(rows=100_000), formula(kernel=True, bw="SJ"),
        kernel_peer(", bw = 'SJ'", 0.05)),
    Job("kernel, epanechnikov", Shape(rows=200_000), formula(kernel="epanechnikov"),
        kernel_peer(", kernel = 'epanechnikov'", 0.05)),
    Job("kernel, rectangular", Shape(rows=200_000), formula(kernel="rectangular"),
        kernel_peer(", kernel = 'rectangular'", 0.2)),
]
SMALL_JOBS = [
    Job("normal", SMALL, formula(), (gaussian_nb(0.01), matrix_interface("gaussian"))),
    Job("normal, one row", SMALL, formula(), (gaussian_nb(0.01), naivebayes()), new_rows=1),
    Job("kernel", SMALL, formula(kernel=True), kernel_peer("", 0.05)),
    Job("iris", IRIS, formula(), SMALL_PEERS),
    Job("iris, one row", IRIS, formula(), SMALL_PEERS, new_rows=1),
    Job("iris, kernel", IRIS, formula(kernel=True), kernel_peer("", 0.05)),
    Job("iris, x and y", IRIS, x_and_y(as_array),
        (gaussian_nb(0.02, view=as_array), matrix_interface("gaussian"))),
    Job("iris, bayesnb.r", IRIS, R_LAYER, SMALL_PEERS),
    Job("iris, lda", IRIS, formula(fitter=nb.lda), (replace(LDA, tolerance=0.01), MASS_LDA)),
    Job("mushrooms", MUSHROOMS, SMOOTHED, FACTOR_PEERS),
    Job("mushrooms, one row", MUSHROOMS, SMOOTHED, FACTOR_PEERS, new_rows=1),
]
# fmt: on

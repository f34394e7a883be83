"""Jobs of one step, around a fit. Each returns numbers that can be compared."""

import compileall
import subprocess
import sys
import tempfile

import numpy as np
from matplotlib import pyplot
from sklearn import calibration, feature_selection, metrics, model_selection, naive_bayes

import bayesnb as nb
from tests.benchmarks.data import Shape
from tests.benchmarks.models import BIG, IRIS, Job, as_codes
from tests.benchmarks.peers import Python, R

LAPLACES = [0.5, 2, 8, 32]


def job(name, shape, ours, *peers, view=lambda data: data):
    return Job(name, shape, Python("bayesnb", ours, view=view), peers)


def sklearn(run, tolerance=1e-9, view=lambda data: data):
    return Python("scikit-learn", run, tolerance=tolerance, view=view)


def ten_folds(data):
    return np.arange(len(data.y)) % 10


def their_validation(data, folds, model=naive_bayes.GaussianNB):
    return model_selection.cross_val_predict(
        model(), data.x, data.codes, cv=folds, method="predict_proba"
    )


def our_ten_folds(data):
    return nb.cross_validate("y ~ .", data.frame, ten_folds(data), progress=False).posterior


def their_ten_folds(data):
    return their_validation(data, model_selection.PredefinedSplit(ten_folds(data)))


def their_importance(data):
    return feature_selection.mutual_info_classif(data.x, data.codes, discrete_features=True)


def their_search(data):
    folds = model_selection.PredefinedSplit(ten_folds(data))
    search = model_selection.GridSearchCV(
        naive_bayes.CategoricalNB(), {"alpha": LAPLACES}, cv=folds
    )
    return [search.fit(data.x, data.codes).best_score_]


def our_search(data):
    grid = {"laplace": LAPLACES}
    return nb.tune("y ~ .", data.frame, grid, ten_folds(data), progress=False).table["accuracy"][:1]


def with_predictions(data):
    fit = nb.naive_bayes("y ~ .", data.frame)
    return fit.predict(data.x), fit.predict(data.x, "raw").iloc[:, 1], data.y


def our_confusion(outcomes):
    return nb.confusion_matrix(outcomes[0], outcomes[2]).overall[["accuracy", "kappa"]]


def their_confusion(outcomes):
    codes = outcomes[0].cat.codes, outcomes[2].cat.codes
    return [metrics.accuracy_score(*codes), metrics.cohen_kappa_score(*codes)]


def in_chunks(data, size=100_000):
    return [
        (data.frame[i : i + size], data.codes[i : i + size]) for i in range(0, len(data.y), size)
    ]


def our_chunks(chunks):
    return nb.naive_bayes("y ~ .", [frame for frame, _ in chunks]).tables["x0"]["mean"]


def our_updates(chunks):
    fit = nb.naive_bayes("y ~ .", chunks[0][0])
    for frame, _ in chunks[1:]:
        fit = fit.update(frame)
    return fit.tables["x0"]["mean"]


def their_chunks(chunks):
    model = naive_bayes.GaussianNB()
    for frame, codes in chunks:
        model.partial_fit(frame.iloc[:, :-1], codes, classes=range(BIG.classes))
    return model.theta_[:, 0]


def importing(module):
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(nb.__path__[0], quiet=1)
    return lambda _: [subprocess.run([sys.executable, "-c", f"import {module}"]).returncode]


def with_fit(data):
    return nb.naive_bayes("y ~ .", data.frame), data.frame


def with_two_scores(data):
    return data.x["x0"], data.x["x1"], data.y


def our_comparison(scores):
    curves = (nb.roc(score, scores[2], "c0001") for score in scores[:2])
    return [nb.compare(*curves)["statistic"]]


def our_reliability(outcomes):
    return nb.reliability(outcomes[1], outcomes[2], "c0001", 10).table["observed"]


def their_reliability(outcomes):
    actual = outcomes[2].cat.codes
    return calibration.calibration_curve(actual, outcomes[1], n_bins=10, strategy="quantile")[0]


def left_out(**options):
    return lambda d: nb.cross_validate(d.x, d.y, "loo", progress=False, **options).posterior


def their_left_out(model):
    return lambda d: their_validation(d, model_selection.LeaveOneOut(), model)


def r_curve(score):
    return f"pROC::roc(y, x${score}, direction = '<', quiet = TRUE)"


def with_their_fit(data):
    return naive_bayes.GaussianNB().fit(data.x, data.codes), data.x


def saved_and_loaded(pair):
    with tempfile.TemporaryDirectory() as folder:
        pair[0].save(f"{folder}/model.json")
        return nb.load(f"{folder}/model.json").apriori


def drawn(figure):
    figure.canvas.draw()
    pyplot.close(figure)
    return [len(figure.axes)]


R_LEFT_OUT = """t(sapply(seq_along(y), function(i)
    predict(naivebayes::naive_bayes(x[-i, ], y[-i], usekernel = TRUE), x[i, ], type = 'prob')))"""
CURVES = Shape(rows=200_000, predictors=2, classes=2)
PAIRS, MEDIUM = Shape(predictors=2, classes=2), Shape(rows=100_000)
# fmt: off
JOBS = [
    job("10-fold cross-validation", BIG, our_ten_folds, sklearn(their_ten_folds, 1e-4)),
    job("10-fold cross-validation, iris", IRIS, our_ten_folds, sklearn(their_ten_folds, 0.03)),
    job("leave-one-out", Shape(rows=1000), left_out(),
        sklearn(their_left_out(naive_bayes.GaussianNB), 0.01)),
    job("leave-one-out, multinomial", Shape("text", 1000, 5000),
        left_out(family="multinomial", laplace=1),
        sklearn(their_left_out(naive_bayes.MultinomialNB))),
    job("leave-one-out, kernel", IRIS, left_out(kernel=True),
        R("naivebayes", R_LEFT_OUT, tolerance=0.02, share=0.95)),
    job("r.lda, CV=True", MEDIUM, lambda d: nb.r.lda(d.x, d.y, CV=True)["posterior"],
        R("MASS", "MASS::lda(X, y, CV = TRUE)$posterior", tolerance=1e-8)),
    job("r.qda, CV=True", MEDIUM, lambda d: nb.r.qda(d.x, d.y, CV=True)["posterior"],
        R("MASS", "MASS::qda(X, y, CV = TRUE)$posterior", tolerance=1e-8)),
    job("tune, 4 settings", Shape("factor", 100_000), our_search,
        sklearn(their_search, view=as_codes)),
    job("confusion_matrix", PAIRS, our_confusion, sklearn(their_confusion, view=with_predictions),
        view=with_predictions),
    job("roc", PAIRS, lambda o: [nb.roc(o[1], o[2], "c0001").auc],
        sklearn(lambda o: [metrics.roc_auc_score(o[2].cat.codes, o[1])], view=with_predictions),
        view=with_predictions),
    job("roc, interval", CURVES, lambda d: nb.roc(d.x["x0"], d.y, "c0001").interval(),
        R("pROC", f"as.numeric(pROC::ci.auc({r_curve('x0')}))[-2]")),
    job("compare, two curves", CURVES, our_comparison,
        R("pROC", f"pROC::roc.test({r_curve('x0')}, {r_curve('x1')})$statistic", tolerance=1e-6),
        view=with_two_scores),
    job("reliability", PAIRS, our_reliability, sklearn(their_reliability, 1e-4, with_predictions),
        view=with_predictions),
    job("classify", PAIRS, lambda p: nb.classify(p, "c0001", 0.3).cat.codes,
        view=lambda d: nb.naive_bayes(d.x, d.y).predict(d.x, "raw")),
    job("importance", Shape("factor", 200_000),
        lambda d: nb.importance("y ~ .", d.frame)["information_gain"][d.x.columns],
        sklearn(their_importance, view=as_codes)),
    job("classes", BIG, lambda pair: pair[0].predict(pair[1]).cat.codes,
        sklearn(lambda pair: pair[0].predict(pair[1]), view=with_their_fit), view=with_fit),
    job("chunks", BIG, our_chunks, sklearn(their_chunks, view=in_chunks), view=in_chunks),
    job("update", BIG, our_updates, sklearn(their_chunks, view=in_chunks), view=in_chunks),
    job("r.sample, 700,000", Shape(predictors=1),
        lambda d: nb.r.set_seed(1).sample(range(1, len(d.y) + 1), len(d.y) * 7 // 10),
        R("R", "{set.seed(1); sample(length(y), length(y) * 7 / 10)}")),
    job("r.rnorm", Shape(predictors=1), lambda d: nb.r.set_seed(1).rnorm(len(d.y)),
        R("R", "{set.seed(1); rnorm(length(y))}")),
    job("r.table", Shape("factor", predictors=1), lambda d: nb.r.table(d.x["x0"], d.y),
        R("R", "table(x$x0, y)")),
    job("explain", MEDIUM, lambda pair: pair[0].explain(pair[1]), view=with_fit),
    job("check_assumptions", MEDIUM, lambda pair: [len(repr(nb.check_assumptions(*pair)))],
        view=with_fit),
    job("augment", BIG, lambda pair: pair[0].augment(pair[1]).shape, view=with_fit),
    job("summary and tidy", MEDIUM,
        lambda pair: [len(str(pair[0].summary())), len(pair[0].tidy())], view=with_fit),
    job("save and load", MEDIUM, saved_and_loaded, view=with_fit),
    job("plot", IRIS, lambda pair: drawn(pair[0].plot()), view=with_fit),
    job("plot_regions", IRIS, lambda pair: drawn(nb.plot_regions(*pair)), view=with_fit),
    job("import", IRIS, importing("bayesnb"), Python("import pandas", importing("pandas"))),
]
# fmt: on

"""The classifiers beyond plain naive Bayes, each beside the nearest that a peer has."""

from dataclasses import replace

import numpy as np
from sklearn import calibration, discriminant_analysis, ensemble, naive_bayes, tree
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import bayesnb as nb
from bayesnb.sklearn import BayesClassifier
from tests.benchmarks.data import Shape
from tests.benchmarks.models import MUSHROOMS, SOME, Job, as_codes, formula, gaussian_nb, sklearn
from tests.benchmarks.peers import Python, R


def as_text(data):
    return replace(data, x=data.x["text"])


def tree_bins(data):
    """Supervised bins as scikit-learn can make them: the leaves of a tree on each column."""
    cut = {"criterion": "entropy", "max_leaf_nodes": 10}
    columns = data.x.to_numpy().T[:, :, None]
    trees = [tree.DecisionTreeClassifier(**cut).fit(x, data.codes) for x in columns]
    return trees, naive_bayes.CategoricalNB().fit(leaves(trees, data.x), data.codes)


def leaves(trees, x):
    return np.transpose([own.apply(x.iloc[:, [j]].to_numpy()) for j, own in enumerate(trees)])


MEDIUM, CANCER = Shape(rows=50_000), Shape("breast cancer")
CALIBRATED = sklearn(lambda: calibration.CalibratedClassifierCV(naive_bayes.GaussianNB()), None)
BOOSTING = sklearn(ensemble.HistGradientBoostingClassifier, None)
TREE_BINS = Python(
    "scikit-learn", tree_bins, lambda fit, new: fit[1].predict_proba(leaves(fit[0], new)), None
)
BNLEARN = R(
    "bnlearn",
    "bnlearn::bn.fit(bnlearn::tree.bayes(d, 'y'), d, method = 'bayes')",
    "t(attr(predict(fit, new, prob = TRUE), 'prob'))",
    tolerance=0.05,
    share=0.9,
)
KLAR = R(
    "klaR",
    "klaR::rda(x, y, gamma = 0.1, lambda = 0.5, estimate.error = FALSE)",
    "predict(fit, new)$posterior",
    tolerance=1e-6,
)
SHRUNK = sklearn(lambda: discriminant_analysis.LinearDiscriminantAnalysis("lsqr", 0.1), 1e-3)
WORDS = sklearn(lambda: make_pipeline(CountVectorizer(), naive_bayes.MultinomialNB()), view=as_text)
TEXT = formula("y ~ words(text)", laplace=1)

# fmt: off
JOBS = [
    Job("calibrate", MEDIUM, formula(calibrate=True), (CALIBRATED,)),
    Job("auto_bayes", MEDIUM, formula(fitter=nb.auto_bayes, progress=False), (BOOSTING,)),
    Job("mdl bins", MEDIUM, formula(family=nb.families.binned("mdl"), laplace=1), (TREE_BINS,)),
    Job("rda", MEDIUM, formula(fitter=nb.rda, gamma=0.1, lambda_=0.5), (KLAR,)),
    Job("calibrate, breast cancer", CANCER, formula(calibrate=True), (CALIBRATED,)),
    Job("auto_bayes, breast cancer", CANCER, formula(fitter=nb.auto_bayes), (BOOSTING,)),
    Job("auto_bayes, mushrooms", MUSHROOMS, formula(fitter=nb.auto_bayes),
        (replace(BOOSTING, view=as_codes),)),
    Job("tan, mushrooms", MUSHROOMS, formula(fitter=nb.tan), (BNLEARN,)),
    Job("tan", Shape("factor", 200_000), formula(fitter=nb.tan), (BNLEARN,)),
    Job("rda, pooled", SOME, formula(fitter=nb.rda, gamma=0.1, lambda_=1), (SHRUNK,)),
    Job("BayesClassifier", SOME, replace(sklearn(BayesClassifier), name="bayesnb"),
        (gaussian_nb(),)),
    Job("words, messages", Shape("messages", 60_000), TEXT, (WORDS,)),
    Job("words, documents", Shape("documents", 1200), TEXT, (WORDS,)),
]
# fmt: on

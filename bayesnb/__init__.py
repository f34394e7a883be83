"""Naive Bayes for statisticians who move R work to Python."""

from bayesnb import datasets, families, r
from bayesnb.classifiers.auto_bayes import AutoBayesFit, auto_bayes
from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.discriminant import QdaFit, qda
from bayesnb.classifiers.lda import LdaFit, lda
from bayesnb.classifiers.naive_bayes import NaiveBayesFit, naive_bayes
from bayesnb.classifiers.rda import RdaFit, rda
from bayesnb.classifiers.tan import TanFit, tan
from bayesnb.core.errors import BayesnbWarning, DataError
from bayesnb.evaluate.assumptions.check import check_assumptions
from bayesnb.evaluate.assumptions.report import Assumptions
from bayesnb.evaluate.compare import compare
from bayesnb.evaluate.confusion import ConfusionMatrix, confusion_matrix
from bayesnb.evaluate.cross_validation import cross_validate
from bayesnb.evaluate.decisions import classify
from bayesnb.evaluate.importance import importance
from bayesnb.evaluate.reliability import Reliability, reliability
from bayesnb.evaluate.roc import roc
from bayesnb.evaluate.roc_result import Roc
from bayesnb.evaluate.tuning import Tuning, tune
from bayesnb.evaluate.validation_result import CrossValidation
from bayesnb.families.kde.density import Density
from bayesnb.loading import _unpickle as _unpickle
from bayesnb.loading import load
from bayesnb.plots.explanation import plot_explanation, plot_importance
from bayesnb.plots.regions.functions import partimat, plot_regions

__version__ = "0.2.0"

__all__ = [
    "Assumptions",
    "AutoBayesFit",
    "BayesnbWarning",
    "ConfusionMatrix",
    "CrossValidation",
    "DataError",
    "Density",
    "Fit",
    "LdaFit",
    "NaiveBayesFit",
    "QdaFit",
    "RdaFit",
    "Reliability",
    "Roc",
    "TanFit",
    "Tuning",
    "auto_bayes",
    "check_assumptions",
    "classify",
    "compare",
    "confusion_matrix",
    "cross_validate",
    "datasets",
    "families",
    "importance",
    "lda",
    "load",
    "naive_bayes",
    "partimat",
    "plot_explanation",
    "plot_importance",
    "plot_regions",
    "qda",
    "r",
    "rda",
    "reliability",
    "roc",
    "tan",
    "tune",
]

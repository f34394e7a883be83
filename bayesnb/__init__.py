"""Naive Bayes for statisticians who move R work to Python."""

from bayesnb import datasets, families
from bayesnb.density.result import Density
from bayesnb.discriminant import LdaFit, QdaFit, lda, qda
from bayesnb.errors import BayesnbWarning, DataError
from bayesnb.evaluate.confusion import ConfusionMatrix, confusion_matrix
from bayesnb.evaluate.roc import Roc, classify, roc
from bayesnb.fit import naive_bayes
from bayesnb.naive_fit import NaiveBayesFit
from bayesnb.result import Fit

__all__ = [
    "BayesnbWarning",
    "ConfusionMatrix",
    "DataError",
    "Density",
    "Fit",
    "LdaFit",
    "NaiveBayesFit",
    "QdaFit",
    "Roc",
    "classify",
    "confusion_matrix",
    "datasets",
    "families",
    "lda",
    "naive_bayes",
    "qda",
    "roc",
]

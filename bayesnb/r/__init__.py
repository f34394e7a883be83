"""R's spellings and R's random stream, for porting a script line by line."""

from bayesnb.r.cross_table import CrossTable
from bayesnb.r.discriminant import lda, qda
from bayesnb.r.models import E1071Fit, KlaRFit, NaiveBayes, naiveBayes
from bayesnb.r.naivebayes import naive_bayes
from bayesnb.r.prediction import predict
from bayesnb.r.random import Generator, set_seed
from bayesnb.r.tables import addmargins, as_data_frame, prop_table, table, xtabs

__all__ = [
    "CrossTable",
    "E1071Fit",
    "Generator",
    "KlaRFit",
    "NaiveBayes",
    "addmargins",
    "as_data_frame",
    "lda",
    "naiveBayes",
    "naive_bayes",
    "predict",
    "prop_table",
    "qda",
    "set_seed",
    "table",
    "xtabs",
]

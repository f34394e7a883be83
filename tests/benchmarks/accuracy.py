"""Held-out log loss beside the peers', for vignettes/accuracy.rst.

    python -m tests.benchmarks.accuracy [--data REGEX] [--publish]

The mlbench data needs an Rscript that has mlbench and jsonlite, and the Khiops column needs
``pip install khiops``. Whichever is absent is left out.
"""

import argparse
import io
import json
import os
import re
import subprocess
import sys
import warnings
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

import bayesnb as nb
from tests.benchmarks.peers import rscript
from tests.benchmarks.report import PAGE, publish, table

FOLDS = 4
FLOOR = 1e-6
SMALLEST_CLASS = 8
# Each one's response, and the columns that only identify a row or its source.
MLBENCH = {
    "BreastCancer": ("Class", ["Id"]),
    "DNA": ("Class", []),
    "Glass": ("Type", []),
    "HouseVotes84": ("Class", []),
    "Ionosphere": ("Class", []),
    "LetterRecognition": ("lettr", []),
    "Satellite": ("classes", []),
    "Shuttle": ("Class", []),
    "Sonar": ("Class", []),
    "Soybean": ("Class", []),
    "Vehicle": ("Class", []),
    "Vowel": ("Class", ["V1"]),
    "Zoo": ("type", []),
}
SKLEARN = ["breast_cancer", "digits", "iris", "wine"]
_EXPORT = """
data(list = "{0}", package = "mlbench")
cat(jsonlite::toJSON(lapply(Filter(is.factor, {0}), levels)), "\\n", sep = "")
write.csv({0}, row.names = FALSE)
"""


def of_mlbench(name):
    text = subprocess.check_output([rscript("mlbench"), "-e", _EXPORT.format(name)], text=True)
    levels, rows = text.split("\n", 1)
    dtypes = {x: pd.CategoricalDtype(own) for x, own in dict(json.loads(levels)).items()}
    frame, (response, unused) = pd.read_csv(io.StringIO(rows), dtype=dtypes), MLBENCH[name]
    return frame.drop(columns=[response, *unused]), frame[response]


def of_sklearn(name):
    return getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)


def cleaned(x, y):
    """Without constant columns, or classes too small to be in every fold."""
    kept = y.map(y.value_counts()).astype(int) >= SMALLEST_CLASS
    x = x[kept].reset_index(drop=True)
    x = x.astype(dict.fromkeys(x.select_dtypes(bool), int))
    return x.loc[:, x.nunique() > 1], pd.factorize(y[kept], sort=True)[0]


def ours(fitter, **options):
    return lambda x, y, new: fitter(x, y, **options).predict(new, "raw").to_numpy()


def logistic(x, y, new):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")),
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=1000)).fit(x, y).predict_proba(new)


def boosting(x, y, new):
    model = HistGradientBoostingClassifier(early_stopping=True, max_iter=300, random_state=0)
    return model.fit(x, y).predict_proba(new)


def khiops(x, y, new):
    from khiops.sklearn import KhiopsClassifier

    return KhiopsClassifier(n_trees=0).fit(x, y).predict_proba(new)


MODELS = {
    "auto_bayes": ours(nb.auto_bayes),
    "pairs=False": ours(nb.auto_bayes, pairs=False),
    "calibrate": ours(nb.naive_bayes, calibrate=True),
    "tan": ours(nb.tan),
    "plain": ours(nb.naive_bayes),
    "Khiops": khiops,
    "logistic": logistic,
    "boosting": boosting,
}


def cpu_seconds():
    """Of this process and those that it has run, as Khiops is one."""
    return sum(os.times()[:4])


def held_out(model, x, y):
    """The log loss, and the CPU seconds that all the fits and predictions took."""
    chances, start = np.empty(len(y)), cpu_seconds()
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(x, y):
        posteriors = model(x.iloc[train], y[train], x.iloc[test])
        chances[test] = posteriors[np.arange(len(test)), y[test]]
    return -np.log(chances.clip(FLOOR)).mean(), cpu_seconds() - start


def compared(loaders, models):
    """The table as reStructuredText. Ratios are to Khiops, or without it to the last model."""
    rows, results = [], []
    for name, load in loaders.items():
        x, y = cleaned(*load())
        results.append([held_out(model, x, y) for model in models.values()])
        size = f"{len(x):,} x {x.shape[1]} x {y.max() + 1}"
        rows.append([name, size, *(f"{loss:.3f}" for loss, _ in results[-1])])
        print(*rows[-1], file=sys.stderr)
    losses, seconds = (pd.DataFrame(x, columns=list(models)) for x in np.moveaxis(results, 2, 0))
    peer = "Khiops" if "Khiops" in models else losses.columns[-1]
    ratios = losses.div(losses[peer], axis=0)
    rows += [
        [f"Over {peer}", "mean", *map("{:.2f}".format, np.exp(np.log(ratios).mean()))],
        [f"Over {peer}", "worst", *map("{:.2f}".format, ratios.max())],
        ["CPU seconds", "all", *map("{:.1f}".format, seconds.sum())],
    ]
    return table(["Data", "Size", *models], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", default="", help="a pattern for the data sets' names")
    parser.add_argument("--publish", action="store_true", help="write the table into the page")
    arguments = parser.parse_args()
    loaders = {name: partial(of_mlbench, name) for name in MLBENCH if rscript("mlbench")}
    loaders |= {name: partial(of_sklearn, name) for name in SKLEARN}
    loaders = {name: load for name, load in loaders.items() if re.search(arguments.data, name)}
    models = {name: x for name, x in MODELS.items() if x is not khiops or find_spec("khiops")}
    warnings.simplefilter("ignore", nb.BayesnbWarning)
    packages = ["numpy", "scikit-learn", *["khiops"] * ("Khiops" in models)]
    # Idle threads, and Khiops's idle processes, spin, which would count as their CPU time.
    os.environ["KHIOPS_PROC_NUMBER"] = "1"
    with threadpool_limits(1):
        text = compared(loaders, models)
    text += "\n\nWith " + ", ".join(f"{name} {version(name)}" for name in packages) + "."
    print(text)
    if arguments.publish:
        publish("accuracy", text, PAGE.with_name("accuracy.rst"))


if __name__ == "__main__":
    main()

"""`auto_bayes`, which chooses its own terms, and its result."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from bayesnb.classifiers.tabled import TabledFit
from bayesnb.core import limits
from bayesnb.core.errors import Notes, show
from bayesnb.core.types import Column, Data, FormulaOrX, Frame, NaAction, PriorLike, Subset, Weights
from bayesnb.data.sources import Source
from bayesnb.fitting.auto.search import searched
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.train import train
from bayesnb.model.spec import Method, Spec

_MOST_PREDICTORS = 10_000


class AutoBayes(Method):
    defaults = MappingProxyType({"pairs": True})

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(options["pairs"], bool | np.bool_):
            raise TypeError(f"pairs is True or False, not {show(options['pairs'])}.")
        return {"pairs": bool(options["pairs"])}

    def check(self, spec: Spec, notes: Notes) -> None:
        remedy = "Use naive_bayes with calibrate=True."
        count = len(spec.formula.variables)
        limits.enforce(count, _MOST_PREDICTORS, "predictors for auto_bayes", remedy)

    def learns(self, spec: Spec) -> bool:
        return True

    def learn(self, spec: Spec, source: Source, notes: Notes) -> Spec:
        return searched(spec, source, spec.options.settings["pairs"])


class AutoBayesFit(TabledFit):
    """A weighted sum of terms that `auto_bayes` chose.

    A table holds evidence: the log of how many times likelier a cell makes each class. Times the
    term's weight, that is what `explain` shows.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.auto_bayes("Survived ~ Sex", nb.datasets.titanic())
    >>> fit.tables["Sex"].loc["Yes"].round(2).to_dict()
    {'Male': -0.42, 'Female': 0.81}
    """

    method = AutoBayes("auto_bayes")
    tag = "auto_bayes"
    title = "Automatic Bayes Classifier"
    tables_title = "Evidence (log ratios to the prior), before weights"


@naming_our_spellings
def auto_bayes(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    *,
    pairs: bool = True,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    progress: bool = True,
    x: Frame | None = None,
    y: Column | None = None,
) -> AutoBayesFit:
    """Fit a classifier whose posteriors can be believed, with nothing to tune.

    It chooses each predictor's shape and smoothing, adds the pairs, joint densities and small
    trees that pay, and weighs them all by how well they predict rows that they have not seen.
    Terms and weights come from a sample of at most 50,000 rows, and the tables from every row.

    Parameters
    ----------
    formula, data, prior, weights, subset, na_action, progress, x, y
        As for `naive_bayes`. Chunks are read twice, so give a function that returns them.
    pairs : bool
        False keeps every term to one predictor.

    Returns
    -------
    AutoBayesFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.auto_bayes("Survived ~ .", nb.datasets.titanic())
    >>> fit.predict({"Class": "3rd", "Sex": "Female", "Age": "Adult"}, "raw").round(1)
        No  Yes
    0  0.5  0.5
    """
    options = {
        "prior": prior,
        "pairs": pairs,
        "weights": weights,
        "subset": subset,
        "na_action": na_action,
    }
    return AutoBayesFit(train(AutoBayesFit.method, *either(formula, data, x, y), options, progress))

"""The calls of e1071 and klaR, spelt as in R."""

from __future__ import annotations

from typing import Any

import pandas as pd

from bayesnb.classifiers.naive_bayes import NaiveBayesFit
from bayesnb.core.types import (
    Bandwidth,
    Column,
    Data,
    FormulaOrX,
    Frame,
    KernelName,
    PriorLike,
    Subset,
)
from bayesnb.families.base import number_option
from bayesnb.fitting.options import FAMILY_OPTIONS, call_text
from bayesnb.fitting.train import train
from bayesnb.r.arguments import RNaAction, first_two, read_na_action, read_switch


class E1071Fit(NaiveBayesFit):
    """What `naiveBayes` returns: a `NaiveBayesFit` whose `apriori` holds counts, as in e1071.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> r.naiveBayes("Survived ~ .", datasets.titanic()).apriori.to_dict()
    {'No': 1490, 'Yes': 711}
    """

    tag = "e1071"

    @property
    def apriori(self) -> pd.Series[Any]:
        """The number of rows in each class. As in e1071, the fit prints their proportions."""
        return self.counts.rename("apriori")

    def __repr__(self) -> str:
        return repr(NaiveBayesFit(self._model))


class KlaRFit(NaiveBayesFit):
    """What `NaiveBayes` returns: a `NaiveBayesFit` for which `predict` answers as klaR's does.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> iris = datasets.iris()
    >>> list(r.predict(r.NaiveBayes("Species ~ .", iris), iris))
    ['class', 'posterior']
    """

    tag = "klaR"


def naiveBayes(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    laplace: float = 0,
    *,
    subset: Subset = None,
    na_action: RNaAction = "na.pass",
    x: Frame | None = None,
    y: Column | None = None,
) -> E1071Fit:
    """e1071's ``naiveBayes(formula, data)`` or ``naiveBayes(x, y)``.

    Parameters
    ----------
    formula, data, laplace, subset
        As for `bayesnb.naive_bayes`; `data` may be a contingency table.
    na_action : {"na.pass", "na.omit", "na.fail"}
        Skip missing cells, as e1071 does by default; drop incomplete rows; or refuse them.
    x, y : optional
        Predictors and labels, in place of `formula` and `data`.

    Returns
    -------
    E1071Fit

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> iris = datasets.iris()
    >>> r.naiveBayes(iris.iloc[:, :4], iris["Species"], na_action="na.omit").call
    "naiveBayes(x, y, na_action='omit')"
    """
    options = {"laplace": laplace, "subset": subset, "na_action": read_na_action(na_action)}
    formula, data = first_two("naiveBayes", "y", formula, data, x, y)
    call = call_text("naiveBayes", formula, options, FAMILY_OPTIONS)
    return E1071Fit(train(E1071Fit.method, formula, data, options, call=call))


def NaiveBayes(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    usekernel: bool = False,
    fL: float = 0,
    *,
    kernel: KernelName = "gaussian",
    bw: Bandwidth = "nrd0",
    adjust: float = 1,
    subset: Subset = None,
    na_action: RNaAction = "na.pass",
    x: Frame | None = None,
    grouping: Column | None = None,
) -> KlaRFit:
    """klaR's ``NaiveBayes(formula, data)`` or ``NaiveBayes(x, grouping)``.

    Parameters
    ----------
    formula, data, prior, subset
        As for `bayesnb.naive_bayes`.
    usekernel : bool
        Use kernel densities for numbers, not normal ones.
    fL : float
        Laplace's correction, added to every count.
    kernel, bw, adjust
        As for R's ``density``. They have no effect without `usekernel`.
    na_action : {"na.pass", "na.omit", "na.fail"}
        Skip missing cells, drop incomplete rows, or refuse them. klaR has the same default,
        though it then stops at a missing number.
    x, grouping : optional
        Predictors and labels, in place of `formula` and `data`.

    Returns
    -------
    KlaRFit
        `predict` gives its ``["class"]`` and ``["posterior"]``.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> fit = r.NaiveBayes("Species ~ .", datasets.iris(), usekernel=True, adjust=2)
    >>> fit.call, fit.families["Sepal.Width"]
    ("NaiveBayes('Species ~ .', data, adjust=2, usekernel=True)", 'kde')
    """
    read_switch("usekernel", usekernel, " Name one as kernel=.")
    options: dict[str, object] = {"prior": prior, "bw": bw, "adjust": adjust, "subset": subset}
    options["na_action"] = read_na_action(na_action)
    renamed = {"kernel": kernel if usekernel else False, "laplace": number_option("fL", fL)}
    typed = options | {"usekernel": usekernel, "kernel": kernel, "fL": fL}
    formula, data = first_two("NaiveBayes", "grouping", formula, data, x, grouping)
    defaults = FAMILY_OPTIONS | {"usekernel": False, "kernel": "gaussian", "fL": 0}
    call = call_text("NaiveBayes", formula, typed, defaults)
    return KlaRFit(train(KlaRFit.method, formula, data, options | renamed, call=call))

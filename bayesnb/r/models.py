"""The calls of e1071, klaR and MASS, spelt as in R."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.classifiers.naive_fit import NaiveBayesFit
from bayesnb.core.errors import Notes, show
from bayesnb.families.base import number_option
from bayesnb.fitting.options import call_text
from bayesnb.fitting.train import fit_recipe, prepare
from bayesnb.model.model import Model


class E1071Fit(NaiveBayesFit):
    """What `naiveBayes` returns: a `NaiveBayesFit` whose `apriori` holds counts, as in e1071.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> r.naiveBayes("Survived ~ .", datasets.titanic()).apriori.to_dict()
    {'No': 1490, 'Yes': 711}
    """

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


def naiveBayes(
    formula: Any = None,
    data: Any = None,
    laplace: float = 0,
    *,
    subset: Any = None,
    na_action: str = "na.pass",
    x: Any = None,
    y: Any = None,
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
    >>> r.naiveBayes(iris.iloc[:, :4], iris["Species"], laplace=1).call
    'naiveBayes(x, y, laplace=1)'
    """
    options = {"laplace": laplace, "subset": subset, "na_action": _na_action(na_action)}
    formula, data = _arguments("naiveBayes", "y", formula, data, x, y)
    return E1071Fit(_train("naiveBayes", formula, data, options, {}, []))


def NaiveBayes(
    formula: Any = None,
    data: Any = None,
    prior: Any = None,
    usekernel: bool = False,
    fL: float = 0,
    *,
    kernel: str = "gaussian",
    bw: str | float = "nrd0",
    adjust: float = 1,
    subset: Any = None,
    na_action: str = "na.pass",
    x: Any = None,
    grouping: Any = None,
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
    if not isinstance(usekernel, int | np.bool_) or usekernel not in (0, 1):
        raise TypeError(f"usekernel is True or False, not {show(usekernel)}. Name one as kernel=.")
    options = {"prior": prior, "bw": bw, "adjust": adjust, "subset": subset}
    options["na_action"] = _na_action(na_action)
    renamed = {"kernel": kernel if usekernel else False, "laplace": number_option("fL", fL)}
    own = [("usekernel", usekernel, False), ("kernel", kernel, "gaussian"), ("fL", fL, 0)]
    typed = [f"{name}={show(value)}" for name, value, default in own if value != default]
    formula, data = _arguments("NaiveBayes", "grouping", formula, data, x, grouping)
    return KlaRFit(_train("NaiveBayes", formula, data, options, renamed, typed))


def _na_action(name: object) -> object:
    return name.removeprefix("na.").removeprefix("na_") if isinstance(name, str) else name


def _arguments(
    function: str, labels_name: str, formula: Any, data: Any, x: Any, labels: Any
) -> tuple[Any, Any]:
    firsts, seconds = (
        [v for v in pair if v is not None] for pair in ((formula, x), (data, labels))
    )
    if len(firsts) != 1 or len(seconds) != 1 or isinstance(seconds[0], str):
        raise TypeError(
            f"Call {function}(formula, data), as in 'y ~ .', or {function}(x, {labels_name})."
        )
    return firsts[0], seconds[0]


def _train(
    function: str,
    formula: Any,
    data: Any,
    options: Mapping[str, Any],
    renamed: Mapping[str, Any],
    typed: list[str],
) -> Model:
    """R spells `options` as we do; `typed` is how the call spelt those that are `renamed`."""
    notes = Notes()
    recipe, source = prepare("naive_bayes", formula, data, {**options, **renamed}, notes)
    shared = call_text(function, formula if isinstance(formula, str) else None, options)
    call = ", ".join([shared.removesuffix(")"), *typed]) + ")"
    model = fit_recipe(replace(recipe, call=call), source, notes)
    notes.emit()
    return model

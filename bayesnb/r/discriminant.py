"""MASS's ``lda`` and ``qda``, spelt as in R."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from bayesnb.classifiers.discriminant import DiscriminantFit, QdaFit
from bayesnb.classifiers.lda import LdaFit
from bayesnb.core.errors import Notes, show
from bayesnb.core.types import Column, Data, FormulaOrX, Frame, PriorLike, Subset
from bayesnb.data.sources import Rows
from bayesnb.fitting.labelled_rows import in_memory
from bayesnb.fitting.options import call_text
from bayesnb.fitting.selection import training_rows
from bayesnb.fitting.train import fit_spec, prepare
from bayesnb.model import posterior
from bayesnb.model.model import Model
from bayesnb.model.training_summary import TrainingSummary
from bayesnb.r.arguments import RNaAction, first_two, read_na_action, read_switch
from bayesnb.r.lists import NamedList
from bayesnb.r.prediction import class_and_posterior
from bayesnb.summaries.groups import Groups

_DEFAULTS = {"tol": 1e-4, "method": "moment"}


def lda(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    tol: float = 1e-4,
    method: Literal["moment", "mle"] = "moment",
    CV: bool = False,
    *,
    subset: Subset = None,
    na_action: RNaAction = "na.pass",
    x: Frame | None = None,
    grouping: Column | None = None,
) -> Any:
    """MASS's ``lda(formula, data)`` or ``lda(x, grouping)``.

    Parameters
    ----------
    formula, data, prior, subset
        As for `bayesnb.lda`.
    tol : float
        Combinations of standardised columns whose sd within the classes is below it are left out.
    method : {"moment", "mle"}
        Divide sums of squares by the degrees of freedom, or by the number of rows.
    CV : bool
        Predict each row from the others, with the prior of the whole data, in closed form.
        ``cross_validate(..., folds="loo")`` leaves the row out of the prior too.
    na_action : {"na.pass", "na.omit", "na.fail"}
        Drop incomplete rows with a warning, drop them silently, or refuse them.
    x, grouping : optional
        Predictors and labels, in place of `formula` and `data`.

    Returns
    -------
    LdaFit or mapping
        With `CV`, the ``["class"]`` and ``["posterior"]`` of the rows that were fitted.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> iris = datasets.iris()
    >>> r.lda("Species ~ .", data=iris).svd.round(3).tolist()
    [48.643, 4.58]
    >>> print((r.lda("Species ~ .", data=iris, CV=True)["class"] == iris["Species"]).mean())
    0.98
    """
    options = {"prior": prior, "tol": tol, "method": method, "subset": subset}
    given = first_two("lda", "grouping", formula, data, x, grouping)
    return _fit(LdaFit, *given, options, na_action, CV)


def qda(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    method: Literal["moment", "mle"] = "moment",
    CV: bool = False,
    *,
    subset: Subset = None,
    na_action: RNaAction = "na.pass",
    x: Frame | None = None,
    grouping: Column | None = None,
) -> Any:
    """MASS's ``qda(formula, data)`` or ``qda(x, grouping)``.

    Parameters
    ----------
    formula, data, prior, method, CV, subset, na_action, x, grouping
        As for `lda`.

    Returns
    -------
    QdaFit or mapping

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> iris = datasets.iris()
    >>> r.qda(iris.iloc[:, :4], iris["Species"], CV=True)["posterior"].loc[[70]].round(3)
        setosa  versicolor  virginica
    70     0.0       0.162      0.838
    """
    options = {"prior": prior, "method": method, "subset": subset}
    given = first_two("qda", "grouping", formula, data, x, grouping)
    return _fit(QdaFit, *given, options, na_action, CV)


def _fit(
    result: type[DiscriminantFit],
    formula: object,
    data: object,
    typed: Mapping[str, object],
    na_action: object,
    left_out: object,
) -> DiscriminantFit | NamedList:
    options, notes = {**typed, "na_action": read_na_action(na_action)}, Notes()
    call = call_text(result.method.name, formula, options, _DEFAULTS)
    if (method := options.pop("method")) not in ("moment", "mle"):
        raise ValueError(
            f"method is 'moment' or 'mle', not {show(method)}. MASS's robust estimates, 'mve' and "
            "'t', have no port."
        )
    spec, source = prepare(result.method, formula, data, options | {"mle": method == "mle"}, notes)
    rows = in_memory(source, "CV=True") if read_switch("CV", left_out) else None
    if rows is not None and rows.weights is not None:
        raise TypeError("CV=True leaves out rows, and a table has cells. Use cross_validate.")
    fit = result(fit_spec(replace(spec, call=call), source, notes))
    notes.emit()
    return fit if rows is None else _left_out(fit, training_rows(rows, fit._model.spec))


def _left_out(fit: DiscriminantFit, rows: Rows) -> NamedList:
    model, spec = fit._model, fit._model.with_prior("uniform").spec
    scores = fit._estimate.left_out(rows.table, Groups(rows.labels.codes, None, len(model.classes)))
    if not fit._estimate.scatter.pooled:
        # The row lies outside all that the rest of its class spans.
        scores[np.isnan(scores)] = -np.inf
    for row in np.flatnonzero(np.isnan(scores).any(axis=0)):
        others = TrainingSummary.of(spec, rows.where(np.arange(rows.table.n_rows) != row))
        refit, alone = Model(spec, others, Notes()), rows.table.take(np.array([row]))
        scores[:, [row]] = posterior.relative_scores(refit, alone, Notes(), prior=False)
    scores += model.intercepts[:, None]
    posterior.normalize(scores - scores.max(axis=0), scores)
    parts = class_and_posterior(model, posterior.as_frame(model, scores, rows.table.index))
    return NamedList(parts, "class")

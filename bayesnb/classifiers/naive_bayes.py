"""`naive_bayes`, the package's main function, and its result."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Iterable, Mapping, Set
from types import MappingProxyType
from typing import Any

import numpy as np

from bayesnb.classifiers.tabled import TabledFit
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.core.types import (
    Bandwidth,
    Column,
    Data,
    FormulaOrX,
    Frame,
    KernelName,
    NaAction,
    PriorLike,
    Subset,
    Weights,
)
from bayesnb.data.containers import as_table
from bayesnb.data.matrices import MatrixTable
from bayesnb.data.sources import Source
from bayesnb.families.listed import FamilyLike
from bayesnb.fitting.calibration import calibrated
from bayesnb.fitting.options import FAMILY_OPTIONS, either, naming_our_spellings
from bayesnb.fitting.train import train
from bayesnb.formula.resolved import note_shared_columns
from bayesnb.model.spec import Method, Spec


class NaiveBayes(Method):
    defaults = MappingProxyType({**FAMILY_OPTIONS, "calibrate": False})

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(calibrate := options["calibrate"], bool | np.bool_):
            raise TypeError(f"calibrate is True or False, not {show(calibrate)}.")
        return {"calibrate": True} if calibrate else {}

    def learns(self, spec: Spec) -> bool:
        return bool(spec.options.settings.get("calibrate"))

    def learn(self, spec: Spec, source: Source, notes: Notes) -> Spec:
        return calibrated(spec, source)

    def check(self, spec: Spec, notes: Notes) -> None:
        note_shared_columns(spec.formula, notes)
        if not spec.options.by_name:
            return
        grouped = spec.formula.grouped()
        free = dict.fromkeys(name for name in spec.formula.variables if name not in grouped)
        for name in spec.options.by_name:
            if name not in free:
                close = difflib.get_close_matches(str(name), list(map(str, free)), n=1)
                advice = f"Did you mean {close[0]!r}?" if close else f"Those are {show_all(free)}."
                raise DataError(
                    f"family names {show(name)}, which is not a term of its own. {advice}"
                )


class NaiveBayesFit(TabledFit):
    """A fitted naive Bayes classifier.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.naive_bayes("Survived ~ Sex", nb.datasets.titanic())
    Naive Bayes Classifier
    <BLANKLINE>
    Call:
    naive_bayes('Survived ~ Sex', data)
    <BLANKLINE>
    A-priori probabilities:
          No      Yes
    0.676965 0.323035
    <BLANKLINE>
    Conditional probabilities:
    <BLANKLINE>
    Sex (categorical)
             Male    Female
    No   0.915436  0.084564
    Yes  0.516174  0.483826
    """

    method = NaiveBayes("naive_bayes")
    tag = "naive_bayes"
    title = "Naive Bayes Classifier"


@naming_our_spellings
def naive_bayes(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    kernel: bool | KernelName = False,
    *,
    laplace: float = 0,
    bw: Bandwidth = "nrd0",
    adjust: float = 1,
    family: FamilyLike = None,
    calibrate: bool = False,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    feature_names: Iterable[Hashable] | None = None,
    progress: bool = True,
    x: Frame | None = None,
    y: Column | None = None,
) -> NaiveBayesFit:
    """Fit a naive Bayes classifier: ``naive_bayes(formula, data)`` or ``naive_bayes(x, y)``.

    Numbers get normal densities and factors get tables, unless `kernel` or `family` say otherwise.

    Parameters
    ----------
    formula : str
        An R formula, such as ``"y ~ . - id"``. Or ``x``: a frame, array or sparse matrix.
    data : frame, dict, contingency table, chunks or Dask DataFrame
        A pandas, Polars or Arrow frame; a dict of columns; a Series of counts with a named
        MultiIndex; an iterable of frames, or a function that returns one. Or ``y``: the labels.
    prior : mapping, sequence, "uniform" or "smoothed", optional
        By label or in level order, rescaled to sum to 1. The default is the class proportions;
        "smoothed" adds `laplace` to their counts.
    kernel : bool or str
        Use kernel densities for numbers: True for the Gaussian kernel, or a kernel's name.
    laplace : float
        Added to every count.
    bw : str or float
        The kernel's standard deviation, or a rule for it; see `families.kde`.
    adjust : float
        Multiplies the bandwidth.
    family : str, family or mapping, optional
        One of `bayesnb.families` for every predictor that it can model, or a mapping from
        predictor to family. It wins over `kernel`.
    calibrate : bool
        Weigh each term, and offset each class, so that posteriors can be believed where predictors
        depend on each other. The tables stay as they are; see `term_weights`.
    weights : str or array-like, optional
        Frequencies, so that 3 is three rows: a column's name, or a value for each row. A class of
        several rows must weigh more than 1. A Series, here or as `y` or `subset`, must have the
        data's index.
    subset : str or array-like of bool, optional
        The rows to use: an expression such as ``"Year < 2005"``, a mask, or an Index of row labels.
    na_action : {"pass", "omit", "fail"}
        Skip missing cells, drop incomplete rows, or refuse them.
    feature_names : sequence, optional
        A name for each column of a matrix `x`, for tables and explanations.
    progress : bool
        Show a progress bar if reading chunks takes long.
    x, y : optional
        Predictors and labels, in place of `formula` and `data`.

    Returns
    -------
    NaiveBayesFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> fit = nb.naive_bayes("Species ~ .", iris)
    >>> fit.tables["Petal.Length"].round(3)
                 mean     sd
    Species
    setosa      1.462  0.174
    versicolor  4.260  0.470
    virginica   5.552  0.552
    >>> print((fit.predict(iris) == iris["Species"]).mean())
    0.96
    """
    options = {
        "prior": prior,
        "kernel": kernel,
        "laplace": laplace,
        "bw": bw,
        "adjust": adjust,
        "family": family,
        "calibrate": calibrate,
        "weights": weights,
        "subset": subset,
        "na_action": na_action,
    }
    first, second = either(formula, data, x, y)
    if feature_names is not None:
        first = _named(first, feature_names)
    return NaiveBayesFit(train(NaiveBayesFit.method, first, second, options, progress))


def _named(x: object, feature_names: Iterable[Hashable]) -> MatrixTable:
    table = None if isinstance(x, str) else as_table(x)
    if not isinstance(table, MatrixTable) or isinstance(feature_names, str | Mapping | Set):
        raise TypeError(
            "feature_names lists, in order, the names of the columns of a matrix x. A frame's "
            "columns have their own."
        )
    names = [name.item() if isinstance(name, np.generic) else name for name in feature_names]
    if len(names) != len(table.names):
        raise DataError(
            f"feature_names has {len(names):,} names, but x has {len(table.names):,} columns."
        )
    return MatrixTable.of(x, names)

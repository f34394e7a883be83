"""`naive_bayes`, the package's main function."""

from __future__ import annotations

from typing import Any

from bayesnb.classifiers.naive_fit import NaiveBayesFit
from bayesnb.fitting.train import train


def naive_bayes(
    formula: Any = None,
    data: Any = None,
    prior: Any = None,
    kernel: bool | str = False,
    *,
    laplace: float = 0,
    bw: str | float = "nrd0",
    adjust: float = 1,
    family: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: str = "pass",
    progress: bool = True,
    **others: Any,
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
    weights : str or array-like, optional
        Frequencies: a column's name, or a value for each row.
    subset : str or array-like of bool, optional
        The rows to use: an expression such as ``"Year < 2005"``, or a mask.
    na_action : {"pass", "omit", "fail"}
        Skip missing cells, drop incomplete rows, or refuse them.
    progress : bool
        Show a progress bar if reading chunks takes long.
    **others
        ``x=`` and ``y=``. Any other keyword is an error that names our spelling of it.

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
    formula = others.pop("x", None) if formula is None else formula
    data = others.pop("y", None) if data is None else data
    options = {
        "prior": prior,
        "kernel": kernel,
        "laplace": laplace,
        "bw": bw,
        "adjust": adjust,
        "family": family,
        "weights": weights,
        "subset": subset,
        "na_action": na_action,
    }
    return NaiveBayesFit(train("naive_bayes", formula, data, options | others, progress))

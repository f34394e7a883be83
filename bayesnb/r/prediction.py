"""R's ``predict``, which answers as the package that the fit is spelt after would."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.discriminant import LdaFit
from bayesnb.classifiers.naive_bayes import NaiveBayesFit
from bayesnb.core.immutable import ReadOnlyMapping
from bayesnb.data.cluster import is_dask_frame
from bayesnb.display import html
from bayesnb.model.posterior import as_classes, first_best
from bayesnb.r.models import KlaRFit


class _Prediction(ReadOnlyMapping[Any]):
    def _repr_html_(self) -> str:
        tables = (html.table(part, name) for name, part in self.items())
        return html.card("Prediction", html.side_by_side(tables))


def predict(
    object: Fit, newdata: Any = None, type: Any = None, threshold: float = 0.001, eps: float = 0
) -> Any:
    """Predict as e1071, klaR or MASS does.

    Missing cells are skipped, as in e1071 and klaR. MASS gives NA for an incomplete row; here
    only its ``["x"]`` is NaN.

    Parameters
    ----------
    object : Fit
        From `naiveBayes`, `NaiveBayes`, or bayesnb's `naive_bayes`, `lda` or `qda`.
    newdata : frame, dict, Series or matrix
        Always needed: unlike those of klaR and MASS, a fit does not hold its training data.
    type : {"class", "raw", "prob", "log"}, optional
        For `naiveBayes` and `naive_bayes`: classes, which is the default, or posteriors.
    threshold : float
        The probability of a level that a class never had.
    eps : float
        Only e1071's default of 0 is supported.

    Returns
    -------
    Series, DataFrame or mapping
        For `NaiveBayes`, `lda` and `qda`, a read-only mapping with ``["class"]`` and
        ``["posterior"]``; for `lda` also ``["x"]``, the discriminant scores.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> iris = datasets.iris()
    >>> r.predict(r.naiveBayes("Species ~ .", iris), iris.loc[[0, 70]]).tolist()
    ['setosa', 'virginica']
    >>> r.predict(r.NaiveBayes("Species ~ .", iris), iris.loc[[70]])["posterior"].round(3)
        setosa  versicolor  virginica
    70     0.0       0.161      0.839
    """
    if not isinstance(object, Fit):
        raise TypeError(f"Call predict(fit, newdata); got a {object.__class__.__name__} as fit.")
    if newdata is None:
        raise TypeError(
            "predict needs newdata: unlike those of klaR and MASS, a fit does not hold its "
            "training data. For the fitted values, pass that data again: predict(fit, data)."
        )
    if eps != 0:
        raise ValueError("eps must be 0: threshold replaces only probabilities that are exactly 0.")
    if isinstance(object, NaiveBayesFit) and not isinstance(object, KlaRFit):
        return object.predict(newdata, "class" if type is None else type, threshold)
    if type is not None:
        raise TypeError(
            "klaR's and MASS's predict take no type. Leave it out, and take ['class'] or "
            "['posterior'] from the result."
        )
    if is_dask_frame(newdata):
        raise TypeError("For a Dask DataFrame, call fit.predict(newdata), which is lazy.")
    posterior = object.predict(newdata, "raw", threshold)
    by_class = posterior.to_numpy().T
    classes = as_classes(
        object._model, first_best(by_class - by_class.max(axis=0)), posterior.index
    )
    parts = {"class": classes, "posterior": posterior}
    if isinstance(object, LdaFit):
        parts["x"] = object.scores(newdata)
    return _Prediction(parts, partial(_copy_of, parts))


def _copy_of(parts: Mapping[str, Any], name: str) -> Any:
    return parts[name].copy()

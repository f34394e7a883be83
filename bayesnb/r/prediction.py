"""R's ``predict``, which answers as the package that the fit is spelt after would."""

from __future__ import annotations

from typing import Any, Literal

import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.discriminant import DiscriminantFit
from bayesnb.classifiers.lda import LdaFit
from bayesnb.core.types import Frame, PriorLike
from bayesnb.data.cluster import is_dask_frame
from bayesnb.model.model import Model
from bayesnb.model.posterior import as_classes, first_best
from bayesnb.model.priors import read_prior
from bayesnb.r.lists import NamedList
from bayesnb.r.models import KlaRFit


def predict(
    object: Fit,
    newdata: Frame | None = None,
    type: Literal["class", "raw", "prob", "log"] | None = None,
    threshold: float = 0.001,
    eps: float = 0,
    *,
    prior: PriorLike = None,
    dimen: int | None = None,
) -> Any:
    """Predict as e1071, naivebayes, klaR or MASS does.

    Missing cells are skipped, as in e1071 and klaR. MASS gives NA for an incomplete row; here
    only its ``["x"]`` is NaN.

    Parameters
    ----------
    object : Fit
        From a function here or in `bayesnb`.
    newdata : frame, dict, Series or matrix
        Always needed: unlike those of klaR and MASS, a fit does not hold its training data.
    type : {"class", "raw", "prob", "log"}, optional
        For `naiveBayes` and `naive_bayes`: classes, which is the default, or posteriors.
    threshold : float
        The probability of a level that a class never had.
    eps : float
        Only e1071's default of 0 is supported.
    prior : mapping or sequence, optional
        Class priors to use in place of the fit's.
    dimen : int, optional
        For `lda`: use, and return, at most this many discriminants.

    Returns
    -------
    Series, DataFrame or mapping
        For `NaiveBayes`, `lda`, `qda` and `rda`, a read-only mapping with ``["class"]`` and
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
    if dimen is not None and not isinstance(object, LdaFit):
        raise TypeError("dimen is for lda: no other fit has discriminants.")
    options: dict[str, Any] = {"prior": prior} | ({} if dimen is None else {"dimen": dimen})
    if not isinstance(object, KlaRFit | DiscriminantFit):
        return object.predict(newdata, "class" if type is None else type, threshold, **options)
    if type is not None:
        raise TypeError(
            "klaR's and MASS's predict take no type. Leave it out, and take ['class'] or "
            "['posterior'] from the result."
        )
    if is_dask_frame(newdata):
        raise TypeError("For a Dask DataFrame, call fit.predict(newdata), which is lazy.")
    # An Arrow reader can be read only once.
    table: Any = object._model.read(newdata)
    parts = class_and_posterior(object._model, object.predict(table, "raw", threshold, **options))
    if isinstance(object, LdaFit):
        scores = object.scores(table)
        if prior is not None:
            # MASS measures them from the mean of the classes under the prior in use.
            shift = object._model.with_prior(read_prior(prior)).priors - object._model.priors
            scores -= shift @ object._estimate.means @ object.scaling.to_numpy()
        parts["x"] = scores.iloc[:, :dimen]
    return NamedList(parts, "class")


def class_and_posterior(model: Model, posterior: pd.DataFrame) -> dict[str, Any]:
    by_class = posterior.to_numpy().T
    classes = as_classes(model, first_best(by_class - by_class.max(axis=0)), posterior.index)
    return {"class": classes, "posterior": posterior}

"""Friedman's regularised discriminant analysis."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import pandas as pd

from bayesnb.classifiers.discriminant import Discriminant, DiscriminantFit
from bayesnb.core.errors import Notes
from bayesnb.core.types import Column, Data, FormulaOrX, Frame, NaAction, PriorLike, Subset, Weights
from bayesnb.data.sources import Source
from bayesnb.families.joint import joint
from bayesnb.fitting.dealing import FOLDS
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.regularization import GAMMAS, LAMBDAS, choose
from bayesnb.fitting.sample import bounded_sample
from bayesnb.fitting.train import train
from bayesnb.model.model import Model
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary

_SAMPLE_ROWS = 50_000


class Regularized(Discriminant):
    defaults: ClassVar[Mapping[str, object]] = {"gamma": None, "lambda_": None}

    def learns(self, spec: Spec) -> bool:
        return len(spec.options.settings) < len(self.defaults)

    def learn(self, spec: Spec, source: Source, notes: Notes) -> Spec:
        (term,), given = self.terms(spec), spec.options.settings
        rows = bounded_sample(spec, source, _SAMPLE_ROWS)
        # The most regularised model refuses what no choice could fit.
        safest = replace(spec, structure=(term._replace(family=joint(gamma=1, lambda_=1)),))
        model = Model(safest, TrainingSummary.of(safest, rows), Notes())
        gammas = [given["gamma"]] if "gamma" in given else GAMMAS
        lambdas = [given["lambda_"]] if "lambda_" in given else LAMBDAS
        gamma, lambda_ = choose(rows, RdaFit(model)._estimate, model.priors, gammas, lambdas)
        return replace(spec, structure=(term._replace(family=joint(False, gamma, lambda_)),))


class RdaFit(DiscriminantFit):
    """A fitted regularised discriminant analysis.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.rda("Species ~ .", nb.datasets.iris(), gamma=0.05, lambda_=0.2).regularization.to_dict()
    {'gamma': 0.05, 'lambda_': 0.2}
    """

    method = Regularized("rda", pooled=False)
    tag = "rda"
    title = "Regularised Discriminant Analysis"

    @property
    def regularization(self) -> pd.Series[Any]:
        """``gamma`` and ``lambda_``, as given or as chosen."""
        options = self._estimate.options
        return pd.Series({"gamma": options.gamma, "lambda_": options.lambda_}, name="value")

    def _sections(self) -> dict[str, pd.DataFrame]:
        values, given = self.regularization.to_frame(), self._model.spec.options.settings
        values["from"] = [
            "the call" if name in given else f"{FOLDS}-fold cross-validation"
            for name in values.index
        ]
        return {"Regularisation": values} | super()._sections()


@naming_our_spellings
def rda(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    *,
    gamma: float | None = None,
    lambda_: float | None = None,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    progress: bool = True,
    x: Frame | None = None,
    y: Column | None = None,
) -> RdaFit:
    """Friedman's regularised discriminant analysis, as in klaR: between `qda`, `lda` and spheres.

    It fits small classes, collinear columns and more columns than rows. A parameter that is left
    out is chosen from a grid, by the Brier score in 10-fold cross-validation on at most about
    50,000 rows. The same data always gives the same choice, and `update` keeps it.

    Parameters
    ----------
    formula, data, prior, weights, subset, na_action, progress, x, y
        As for `lda`.
    gamma : float, optional
        From 0 to 1: how far each covariance matrix moves towards its mean variance times the
        identity. Above 0 the predictors' units matter, so consider ``scale(x)``.
    lambda_ : float, optional
        From 0 to 1: how far each class's covariance matrix first moves towards the pooled one.

    Returns
    -------
    RdaFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> fit = nb.rda("Species ~ .", iris[::15])
    >>> print((fit.predict(iris) == iris["Species"]).mean().round(2))
    0.94
    """
    options = {"prior": prior, "gamma": gamma, "lambda_": lambda_, "weights": weights}
    options |= {"subset": subset, "na_action": na_action}
    return RdaFit(train(RdaFit.method, *either(formula, data, x, y), options, progress))

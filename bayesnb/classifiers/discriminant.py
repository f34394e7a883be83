"""Discriminant analysis, where all predictors are one multivariate normal; and `qda`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core.types import (
    Column,
    Data,
    FormulaOrX,
    Frame,
    NaAction,
    PriorLike,
    Subset,
    Weights,
)
from bayesnb.display import html, text
from bayesnb.families.joint import joint
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.train import train
from bayesnb.model.spec import Method, Spec
from bayesnb.model.term import Term


@dataclass(frozen=True)
class Discriminant(Method):
    pooled: bool

    defaults: ClassVar[Mapping[str, object]] = {"mle": False}
    needs_complete_rows = True
    linear_formulas = True

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Options of `joint`, where they are not this method's defaults."""
        given = {name: options[name] for name, x in self.defaults.items() if options[name] is not x}
        return {name: getattr(joint(self.pooled, **given), name) for name in given}

    def terms(self, spec: Spec) -> tuple[Term, ...]:
        return (
            Term(self.name, spec.formula.variables, joint(self.pooled, **spec.options.settings)),
        )


class DiscriminantFit(Fit):
    @property
    def _estimate(self) -> JointEstimate:
        return cast(JointEstimate, self._model.terms[self.method.name].estimate)

    @property
    def means(self) -> pd.DataFrame:
        """The mean of each column in each class; a factor's levels but the first are columns."""
        estimate = self._estimate
        return estimate.context.frame(estimate.means, pd.Index(estimate.coding.names))

    def _sections(self) -> dict[str, pd.DataFrame]:
        return {"Group means": self.means}

    def _repr_html_(self) -> str:
        tables = (html.table(x, name, self.levels) for name, x in self._sections().items())
        return self._html(html.side_by_side(tables))

    def __repr__(self) -> str:
        sections = [f"{name}:\n{text.frame_text(x)}" for name, x in self._sections().items()]
        return text.fit_text(self.title, self.call, self.apriori, sections)


class QdaFit(DiscriminantFit):
    """A fitted quadratic discriminant analysis.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.qda("Species ~ .", nb.datasets.iris()).means["Petal.Width"].round(3).tolist()
    [0.246, 1.326, 2.026]
    """

    method = Discriminant("qda", pooled=False)
    tag = "qda"
    title = "Quadratic Discriminant Analysis"


@naming_our_spellings
def qda(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    *,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    progress: bool = True,
    x: Frame | None = None,
    y: Column | None = None,
) -> QdaFit:
    """Quadratic discriminant analysis, as in MASS: each class has its own covariance matrix.

    A class with too few rows or with collinear columns is refused; `rda` fits it.

    Parameters
    ----------
    formula, data, prior, weights, subset, na_action, progress, x, y
        As for `lda`.

    Returns
    -------
    QdaFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> nb.qda("Species ~ .", iris).predict(iris.loc[70], type="raw").round(3)
        setosa  versicolor  virginica
    70     0.0       0.336      0.664
    """
    options = {"prior": prior, "weights": weights, "subset": subset, "na_action": na_action}
    return QdaFit(train(QdaFit.method, *either(formula, data, x, y), options, progress))

"""Linear and quadratic discriminant analysis: all predictors in one multivariate normal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.core.types import (
    Column,
    Data,
    FormulaOrX,
    Frame,
    NaAction,
    PriorLike,
    Subset,
    Weights,
    Where,
)
from bayesnb.display import html, text
from bayesnb.families.joint import joint
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.train import train
from bayesnb.model.spec import Method, Spec
from bayesnb.model.term import Term
from bayesnb.plots import require_matplotlib
from bayesnb.plots.drawn_rows import rows_to_draw

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A discriminant whose singular value is below this share of the first is rounding error.
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class Discriminant(Method):
    pooled: bool

    needs_complete_rows = True

    def terms(self, spec: Spec) -> tuple[Term, ...]:
        return (Term(self.name, spec.formula.variables, joint(self.pooled)),)


class _DiscriminantFit(Fit):
    @property
    def _estimate(self) -> JointEstimate:
        return cast(JointEstimate, self._model.terms[self.method.name].estimate)

    @property
    def means(self) -> pd.DataFrame:
        """The mean of each column in each class; a factor's levels but the first are columns."""
        estimate = self._estimate
        return estimate.context.frame(estimate.means, pd.Index(estimate.axis_names))

    def _sections(self) -> dict[str, pd.DataFrame]:
        return {"Group means": self.means}

    def _repr_html_(self) -> str:
        tables = (html.table(x, name, self.levels) for name, x in self._sections().items())
        return self._html(html.side_by_side(tables))

    def __repr__(self) -> str:
        sections = [f"{name}:\n{text.frame_text(x)}" for name, x in self._sections().items()]
        return text.fit_text(self.title, self.call, self.apriori, sections)


class QdaFit(_DiscriminantFit):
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


class LdaFit(_DiscriminantFit):
    """A fitted linear discriminant analysis.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.lda("Species ~ .", nb.datasets.iris())
    >>> fit.proportion_of_trace.round(4).to_dict()
    {'LD1': 0.9912, 'LD2': 0.0088}
    """

    method = Discriminant("lda", pooled=True)
    tag = "lda"
    title = "Linear Discriminant Analysis"

    def _discriminants(self) -> tuple[Floats, Floats, Floats]:
        """The centre, the directions (columns by discriminants) and their singular values."""
        estimate, priors = self._estimate, self._model.priors
        centre = priors @ estimate.means
        whitening = estimate.marginal(np.ones(len(centre), dtype=bool)).whitening[0]
        between = np.sqrt(priors)[:, None] * (estimate.means - centre) @ whitening.T
        _, sizes, rotation = np.linalg.svd(between, full_matrices=False)
        kept = sizes > _NEGLIGIBLE * sizes[0]
        directions = whitening.T @ rotation[kept].T
        # The sign is arbitrary, so fix one: the first class scores below the centre.
        first = estimate.means[np.argmax(priors > 0)] - centre
        return centre, directions * np.where(first @ directions > 0, -1, 1), sizes[kept]

    @property
    def scaling(self) -> pd.DataFrame:
        """The coefficients of the discriminants, each of variance 1 within classes."""
        directions = self._discriminants()[1]
        return pd.DataFrame(directions, self.means.columns, _numbered(directions.shape[1]))

    @property
    def proportion_of_trace(self) -> pd.Series[float]:
        """Each discriminant's share of the variance between classes."""
        variances = self._discriminants()[2] ** 2
        return pd.Series(variances / variances.sum(), _numbered(len(variances)), name="proportion")

    def scores(self, newdata: Frame) -> pd.DataFrame:
        """The discriminant scores of each row, as in MASS's ``predict(fit)$x``.

        An incomplete row's scores are NaN.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> nb.lda("Species ~ .", iris).scores(iris[:1]).round(3)
             LD1  LD2
        0 -8.062 -0.3
        """
        table, notes = self._model.read(newdata), Notes()
        axes, (centre, directions, _) = self._estimate.axes(table, notes), self._discriminants()
        scores = np.empty((table.n_rows, directions.shape[1]))

        def fill(rows: slice) -> None:
            scores[rows] = (self._estimate.coordinates(axes, rows)[0].T - centre) @ directions

        parallel.run(
            fill, parallel.slices(table.n_rows, axes.block_rows), table.n_rows * axes.width
        )
        notes.emit()
        return pd.DataFrame(scores, table.index.view(), _numbered(scores.shape[1]))

    def plot_scores(self, data: Frame, labels: Column | None = None, *, ax: Where = None) -> Figure:
        """Draw the complete rows of `data` on the first two discriminants, as MASS's plot does.

        One discriminant gives a histogram for each class. `labels` has each row's class, for a
        model fitted as ``x, y``, and `ax` says where to draw.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> nb.lda("Species ~ .", iris).plot_scores(iris).axes[0].get_xlabel()
        'LD1 (99.1% of the trace)'
        """
        require_matplotlib()
        from bayesnb.plots.evidence import plot_scores

        cases = rows_to_draw(self._model, data, labels)
        scores = self.scores(cases.table).to_numpy()
        complete = ~np.isnan(scores).any(axis=1) & bool(scores.size)
        shares = np.asarray(self.proportion_of_trace)
        return plot_scores(scores[complete], shares, cases.where(complete), self.counts.index, ax)

    def _sections(self) -> dict[str, pd.DataFrame]:
        return super()._sections() | {
            "Coefficients of linear discriminants": self.scaling,
            "Proportion of trace": self.proportion_of_trace.to_frame("").T,
        }


def _numbered(count: int) -> list[str]:
    return [f"LD{number + 1}" for number in range(count)]


@naming_our_spellings
def lda(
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
) -> LdaFit:
    """Linear discriminant analysis, as in MASS: normal classes with one covariance matrix.

    Factors are treatment-coded. Incomplete rows are dropped from the fit, with a warning; in new
    data, missing cells are marginalised out.

    Parameters
    ----------
    formula, data, prior, weights, subset, na_action, progress, x, y
        As for `naive_bayes`.

    Returns
    -------
    LdaFit

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> print((nb.lda("Species ~ .", iris).predict(iris) == iris["Species"]).mean())
    0.98
    """
    options = {"prior": prior, "weights": weights, "subset": subset, "na_action": na_action}
    return LdaFit(train(LdaFit.method, *either(formula, data, x, y), options, progress))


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

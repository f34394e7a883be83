"""Linear discriminant analysis, with its discriminants."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from bayesnb.classifiers.discriminant import Discriminant, DiscriminantFit
from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes, show
from bayesnb.core.types import (
    Column,
    DaskFrame,
    Data,
    FormulaOrX,
    Frame,
    NaAction,
    PriorLike,
    Subset,
    Weights,
    Where,
)
from bayesnb.data.cluster import by_partition
from bayesnb.data.table import Table
from bayesnb.families.joint import joint
from bayesnb.fitting.options import either, naming_our_spellings
from bayesnb.fitting.train import train
from bayesnb.model.model import Model
from bayesnb.plots import require_matplotlib
from bayesnb.plots.drawn_rows import rows_to_draw

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Linear(Discriminant):
    defaults: ClassVar[Mapping[str, object]] = {"tol": joint.tol, "mle": False}


class _Discriminants(NamedTuple):
    """`directions` is columns by discriminants; `sizes` are the sds of the class means on them."""

    centre: Floats
    directions: Floats
    sizes: Floats


class LdaFit(DiscriminantFit):
    """A fitted linear discriminant analysis.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.lda("Species ~ .", nb.datasets.iris())
    >>> fit.proportion_of_trace.round(4).to_dict()
    {'LD1': 0.9912, 'LD2': 0.0088}
    """

    method = Linear("lda", pooled=True)
    tag = "lda"
    title = "Linear Discriminant Analysis"

    def _discriminants(self) -> _Discriminants:
        estimate, priors = self._estimate, self._model.priors
        centre, used = priors @ estimate.means, estimate.used
        whitening = estimate.whitenings[0].matrix
        between = np.sqrt(priors)[:, None] * (estimate.means - centre)[:, used] @ whitening.T
        _, sizes, rotation = np.linalg.svd(between, full_matrices=False)
        kept = sizes > estimate.options.tol * sizes[0]
        directions = np.zeros((len(centre), kept.sum()))
        directions[used] = whitening.T @ rotation[kept].T
        # The sign is arbitrary, so fix one: the first class scores below the centre.
        first = estimate.means[np.argmax(priors > 0)] - centre
        signs = np.where(first @ directions > 0, -1, 1)
        return _Discriminants(centre, directions * signs, sizes[kept])

    def _reduced(self, dimen: int) -> Model:
        """The model whose class means differ on the first `dimen` discriminants alone."""
        if isinstance(dimen, bool) or not isinstance(dimen, Integral) or dimen < 1:
            raise ValueError(f"dimen is a number of discriminants, from 1; not {show(dimen)}.")
        model, estimate = self._model, self._estimate
        centre, directions, _ = self._discriminants()
        kept = directions[:, :dimen]
        shifts = (estimate.means - centre) @ kept @ estimate.covariances[0].times(kept).T
        mean = estimate.scatter.mean.copy()
        mean[np.ix_(estimate.classes, estimate.coding.axes)] = (centre + shifts)[estimate.classes]
        part = model.summary.parts[0]._replace(summary=replace(estimate.scatter, mean=mean))
        return Model(model.spec, replace(model.summary, parts=(part,)), Notes())

    @overload
    def predict(
        self,
        newdata: Frame,
        type: Literal["class"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
        dimen: int | None = None,
    ) -> pd.Series[Any]: ...

    @overload
    def predict(
        self,
        newdata: Frame,
        type: Literal["raw", "prob", "log"],
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
        dimen: int | None = None,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: DaskFrame,
        type: Literal["class", "raw", "prob", "log"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
        dimen: int | None = None,
    ) -> Any: ...

    def predict(
        self,
        newdata: Frame | DaskFrame,
        type: Literal["class", "raw", "prob", "log"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
        dimen: int | None = None,
    ) -> Any:
        """As `Fit.predict`; with `dimen`, from at most that many of the first discriminants.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> nb.lda("Species ~ .", iris).predict(iris.loc[70], "raw", dimen=1).round(3)
            setosa  versicolor  virginica
        70     0.0       0.586      0.414
        """
        fit: Any = super() if dimen is None else LdaFit(self._reduced(dimen))
        return fit.predict(newdata, type, threshold, prior=prior)

    @property
    def svd(self) -> pd.Series[float]:
        """For each discriminant, the ratio of the sd between classes to that within them."""
        sizes, estimate = self._discriminants().sizes, self._estimate
        freedom = max(len(estimate.count) - (not estimate.options.mle), 1)
        ratios = sizes * np.sqrt(estimate.count.sum() / freedom)
        return pd.Series(ratios, _numbered(len(ratios)), name="svd")

    @property
    def scaling(self) -> pd.DataFrame:
        """The coefficients of the discriminants, each of variance 1 within classes."""
        directions = self._discriminants().directions
        return pd.DataFrame(directions, self.means.columns, _numbered(directions.shape[1]))

    @property
    def proportion_of_trace(self) -> pd.Series[float]:
        """Each discriminant's share of the variance between classes."""
        variances = self._discriminants().sizes ** 2
        return pd.Series(variances / variances.sum(), _numbered(len(variances)), name="proportion")

    @by_partition
    def scores(self, newdata: Frame) -> pd.DataFrame:
        """The discriminant scores of each row, as in MASS's ``predict(fit)$x``.

        An incomplete row's scores are NaN. A Dask DataFrame gives a lazy result.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> nb.lda("Species ~ .", iris).scores(iris[:1]).round(3)
             LD1  LD2
        0 -8.062 -0.3
        """
        table = self._model.read(newdata)
        scores = self._scores(table)
        return pd.DataFrame(scores, table.index.view(), _numbered(scores.shape[1]))

    def _scores(self, table: Table) -> Floats:
        notes = Notes()
        coding, (centre, directions, _) = self._estimate.coding, self._discriminants()
        axes = coding.open(table, notes)
        scores = np.empty((table.n_rows, directions.shape[1]))

        def fill(rows: slice) -> None:
            scores[rows] = (coding.read(axes, rows)[0].T - centre) @ directions

        parallel.run(
            fill, parallel.slices(table.n_rows, axes.block_rows), table.n_rows * axes.width
        )
        notes.emit()
        return scores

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
        from bayesnb.plots.scores import plot_scores

        drawn = rows_to_draw(self._model, data, labels)
        scores = self._scores(drawn.table)
        complete = ~np.isnan(scores).any(axis=1) & bool(scores.size)
        shares = np.asarray(self.proportion_of_trace)
        return plot_scores(scores[complete], shares, drawn.where(complete), self.counts.index, ax)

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
    data, missing cells are marginalised out. Collinear columns, and more columns than rows, are
    fitted as MASS fits them, with a warning: what does not vary within the classes is left out.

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

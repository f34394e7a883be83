"""Whether data bears out what a fit assumes: independence within classes, and normality."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core.errors import Notes
from bayesnb.core.types import Column, Frame
from bayesnb.data.sources import Rows
from bayesnb.evaluate.assumptions.checked_rows import Predictor, chosen_predictors, rows_as_fitted
from bayesnb.evaluate.assumptions.dependence import association
from bayesnb.evaluate.assumptions.draft import Draft, row_arguments
from bayesnb.evaluate.assumptions.normality import Departure, departure_of
from bayesnb.evaluate.assumptions.remedies import Remedies
from bayesnb.evaluate.assumptions.report import Assumptions
from bayesnb.evaluate.assumptions.samples import ClassSample, class_samples, thinned
from bayesnb.evaluate.assumptions.shapes import Shape, recognise
from bayesnb.families.base import number_option
from bayesnb.families.listed import as_family
from bayesnb.model.model import Model

# By how many of the pair are numbers.
_MEASURES = ("Cramer's V", "rank correlation ratio", "rank correlation")


def check_assumptions(
    fit: Fit,
    data: Frame,
    y: Column | None = None,
    *,
    weights: Column | None = None,
    subset: Column | None = None,
    predictors: Sequence[Hashable] | None = None,
    alpha: float = 0.05,
    min_dependence: float = 0.2,
    min_distance: float = 0.05,
) -> Assumptions:
    """Find predictors that depend on each other within classes, or are not normal there.

    A finding is both significant and large enough to matter, and names its remedy. The result's
    ``suggestion`` gathers those that lower the cross-validated log loss.

    Each pair is tested in each class, on the rows that have both, and the chi-squared statistics
    are added up: Spearman's for two numbers, Kruskal and Wallis's for a number and a factor, and
    G with Williams's correction for two factors. Ranks miss a U-shaped relation. Rare levels are
    merged, and a number that mostly has one value is tested as that value against the rest.
    Columns within one term, such as ``joint()`` or all those of `lda`, may depend on each other,
    as may a child and its parent in `tan`. ``words()`` is not examined.

    At most 100 predictors, the 100 largest classes, 12 groups of a factor's levels and 100,000
    rows are examined. A class with more than an equal share of those rows is sampled, the same
    way each time.

    Parameters
    ----------
    fit : Fit
        Its computed terms, weights column, subset expression and `na_action` apply to `data`.
    data : frame, contingency table or matrix
        In memory: the training data, or any other with the response.
    y : array-like, optional
        The labels, for a model fitted as ``x, y``.
    weights, subset : array-like, optional
        Frequencies and a mask, if the fit was given these as arrays, which it does not keep.
    predictors : sequence, optional
        Those to examine; by default the first 100.
    alpha : float
        The chance, for each of the two tables, of any finding when the assumption holds.
    min_dependence : float
        The least effect of a dependent pair, on the scale of a correlation.
    min_distance : float
        The least gap between a distribution function and the normal one. A uniform distribution
        has 0.057, and an exponential one 0.16.

    Returns
    -------
    Assumptions

    Examples
    --------
    >>> import bayesnb as nb
    >>> iris = nb.datasets.iris()
    >>> checks = nb.check_assumptions(nb.naive_bayes("Species ~ .", iris), iris)
    >>> checks.dependence["remedy"][0]
    'joint(Sepal.Length, Sepal.Width, Petal.Length, Petal.Width)'
    >>> checks.normality.query("flagged")[["predictor", "class", "skewness"]].round(2)
         predictor   class  skewness
    0  Petal.Width  setosa      1.22
    """
    if not isinstance(fit, Fit):
        raise TypeError(f"Call check_assumptions(fit, data); got a {type(fit).__name__} as fit.")
    if not number_option("alpha", alpha, positive=True) < 1:
        raise ValueError(f"alpha is a probability below 1, not {alpha}.")
    number_option("min_dependence", min_dependence)
    number_option("min_distance", min_distance)
    model, notes = fit._model, Notes()
    chosen = chosen_predictors(model, predictors, notes)
    rows = rows_as_fitted(model, data, y, weights, subset, notes)
    samples = class_samples(rows, {x.name: x.is_number for x in chosen})
    dependence = _dependence(samples, chosen, model, alpha, min_dependence)
    normality = _normality(samples, chosen, alpha, min_distance)
    few = thinned(samples)
    shapes = {x.name: _shape(x.name, few, rows, min_distance) for x in chosen if x.has_density}
    remedies = Remedies(Draft.of(model), chosen, shapes, few, dependence, normality)
    normality.insert(3, "shape", [shapes[name].name for name in normality["predictor"]])
    _advise(dependence, ["first", "second"], remedies.for_pair)
    _advise(normality, ["predictor"], remedies.for_shape)
    arrays = {k: v for k, v in (("weights", weights), ("subset", subset)) if v is not None}
    used = sum(sample.size for sample in samples)
    total = round(rows.table.n_rows if rows.weights is None else rows.weights.sum())
    is_whole = total - used <= (0 if rows.weights is None else len(samples) / 2)
    scope = f"{total:,} rows" if is_whole else f"a sample of {used:,} of {total:,} rows"
    if len(chosen) < len(model.spec.formula.variables):
        scope += f" and {len(chosen):,} of {len(model.spec.formula.variables):,} predictors"
    notes.emit()
    return Assumptions(dependence, normality, scope, remedies, row_arguments(model) | arrays)


def _dependence(
    samples: list[ClassSample], chosen: list[Predictor], model: Model, alpha: float, least: float
) -> pd.DataFrame:
    from scipy.special import chdtrc

    terms_of: dict[Hashable, set[Hashable]] = {x.name: set() for x in chosen}
    for term in model.terms.values():
        for name in terms_of.keys() & {*term.columns, *term.given}:
            terms_of[name].add(term.name)
    places = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(chosen), 2)
        if terms_of[a.name].isdisjoint(terms_of[b.name])
    ]
    pairs = [(chosen[i], chosen[j]) for i, j in places]
    table = pd.DataFrame(
        [(a.name, b.name, _MEASURES[a.is_number + b.is_number]) for a, b in pairs],
        columns=["first", "second", "measure"],
    )
    for name, matrix in association(samples)._asdict().items():
        table[name] = np.array([matrix[at] for at in places], int if name in ("n", "df") else float)
    table["p_value"] = chdtrc(table["df"].to_numpy(), table["statistic"].to_numpy())
    return _judged(table, alpha, least)


def _normality(
    samples: list[ClassSample], chosen: list[Predictor], alpha: float, least: float
) -> pd.DataFrame:
    def departure(predictor: Predictor, sample: ClassSample) -> Departure:
        values = sample.known(predictor.name)
        return departure_of(np.log(values) if predictor.family.assumes_normal == "logs" else values)

    records = [
        (x.name, sample.label, x.family.name, *departure(x, sample))
        for x in chosen
        if x.has_density and x.family.assumes_normal
        for sample in samples
    ]
    table = pd.DataFrame(records, columns=["predictor", "class", "family", *Departure._fields])
    return _judged(table, alpha, least)


def _shape(name: Hashable, samples: list[ClassSample], rows: Rows, least: float) -> Shape:
    def admits(family: str) -> bool:
        values = rows.table.numbers([name]).read().values
        return not (np.abs(as_family(family).support.nearest(values) - values) > 0).any()

    return recognise([sample.known(name) for sample in samples], least, admits)


def _advise(table: pd.DataFrame, keys: list[str], remedy: Callable[..., str]) -> None:
    rows = table[["flagged", *keys]].itertuples(index=False)
    table["remedy"] = [remedy(*names) if flagged else "" for flagged, *names in rows]


def _judged(table: pd.DataFrame, alpha: float, least: float) -> pd.DataFrame:
    """With adjusted p-values, and the findings flagged and put first."""
    from statsmodels.stats.multitest import multipletests

    adjusted = table["p_value"].to_numpy(dtype=np.float64, copy=True)
    if (tested := ~np.isnan(adjusted)).any():
        adjusted[tested] = multipletests(adjusted[tested], method="holm")[1]
    flagged = (adjusted < alpha) & (table["effect"].to_numpy(dtype=np.float64) >= least)
    table = table.assign(p_adjusted=adjusted, flagged=flagged)
    return table.sort_values(["flagged", "effect"], ascending=False, ignore_index=True)

"""The naivebayes package's call, spelt as in R."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from bayesnb.classifiers.naive_bayes import NaiveBayesFit
from bayesnb.core.errors import Notes
from bayesnb.core.types import (
    Bandwidth,
    Column,
    Data,
    FormulaOrX,
    Frame,
    KernelName,
    PriorLike,
    Subset,
)
from bayesnb.data.table import Table
from bayesnb.families.base import Family
from bayesnb.families.poisson import poisson
from bayesnb.fitting.options import FAMILY_OPTIONS, call_text
from bayesnb.fitting.train import fit_spec, prepare
from bayesnb.model.spec import Spec
from bayesnb.r.arguments import RNaAction, first_two, read_na_action, read_switch

_DEFAULTS = FAMILY_OPTIONS | {"usekernel": False, "usepoisson": False, "kernel": "gaussian"}
_NO_COUNTS = (
    "{} had no effect, as no predictor is a column of integers. pandas holds whole numbers as "
    "floats if any is missing; astype('Int64') makes them integers."
)


def naive_bayes(
    formula: FormulaOrX | None = None,
    data: Data | None = None,
    prior: PriorLike = None,
    laplace: float = 0,
    usekernel: bool = False,
    usepoisson: bool = False,
    *,
    kernel: KernelName = "gaussian",
    bw: Bandwidth = "nrd0",
    adjust: float = 1,
    subset: Subset = None,
    na_action: RNaAction = "na.pass",
    x: Frame | None = None,
    y: Column | None = None,
) -> NaiveBayesFit:
    """The naivebayes package's ``naive_bayes(formula, data)`` or ``naive_bayes(x, y)``.

    Parameters
    ----------
    formula, data, prior, laplace, subset, x, y
        As for `bayesnb.naive_bayes`.
    usekernel, kernel, bw, adjust, na_action
        As for `NaiveBayes`.
    usepoisson : bool
        Give each column of an integer type a Poisson distribution. As in R, the type decides and
        not the values, so make a float of any column that is a double in R.

    Returns
    -------
    NaiveBayesFit

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> credit = datasets.german_credit().astype({"amount": float})
    >>> formula = "credit_risk ~ amount + number_credits"
    >>> dict(r.naive_bayes(formula, credit, usekernel=True, usepoisson=True).families)
    {'amount': 'kde', 'number_credits': 'poisson'}
    """
    options: dict[str, object] = {"prior": prior, "laplace": laplace, "bw": bw, "adjust": adjust}
    options |= {"subset": subset, "na_action": read_na_action(na_action)}
    formula, data = first_two("naive_bayes", "y", formula, data, x, y)
    typed = options | {"usekernel": usekernel, "usepoisson": usepoisson, "kernel": kernel}
    options["kernel"] = read_switch("usekernel", usekernel, " Name one as kernel=.") and kernel
    notes = Notes()
    spec, source = prepare(NaiveBayesFit.method, formula, data, options, notes)
    spec = replace(spec, call=call_text("naive_bayes", formula, typed, _DEFAULTS))
    if read_switch("usepoisson", usepoisson):
        counts = source.inspect(partial(_integer_columns, spec))
        by_name: dict[Hashable, Family] = dict.fromkeys(counts, poisson(laplace))
        spec = replace(spec, options=replace(spec.options, by_name=by_name))
        if not counts:
            notes.add(_NO_COUNTS, "usepoisson")
    fit = NaiveBayesFit(fit_spec(spec, source, notes))
    notes.emit()
    return fit


def _integer_columns(spec: Spec, pieces: Sequence[Table]) -> list[Hashable]:
    made = {*spec.formula.computed, *spec.formula.grouped()}
    columns = [name for name in spec.formula.variables if name not in made]
    return [name for name in columns if pieces[0].column(name).dtype.kind in "iu"]

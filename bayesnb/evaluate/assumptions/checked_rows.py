"""The rows and predictors of some data that a check of a fit's assumptions looks at."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from bayesnb.core import limits
from bayesnb.core.errors import DataError, Notes, show_all
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Rows
from bayesnb.families.base import Family
from bayesnb.fitting.labelled_rows import in_memory, reopen
from bayesnb.fitting.selection import training_rows
from bayesnb.model.model import Model
from bayesnb.summaries.groups import Groups

PREDICTORS = 100


class Predictor(NamedTuple):
    """`spanning` is the name of its term, if that spans columns."""

    name: Hashable
    family: Family
    kind: Kind
    spanning: Hashable

    @property
    def is_number(self) -> bool:
        return self.kind == "number" and self.family.support.reads != "label"

    @property
    def has_density(self) -> bool:
        is_measure = self.family.support.reads == "measure" and not self.family.has_empty_cells
        return self.is_number and is_measure


def chosen_predictors(
    model: Model, given: Sequence[Hashable] | None, notes: Notes
) -> list[Predictor]:
    terms = ((name, model.term_of.get(name)) for name in _chosen_names(model, given, notes))
    return [
        Predictor(
            name,
            term.family,
            model.summary.kinds[name],
            term.name if term.family.spans_columns or term.given else None,
        )
        for name, term in terms
        if term is not None
    ]


def _chosen_names(model: Model, given: Sequence[Hashable] | None, notes: Notes) -> list[Hashable]:
    kinds = model.summary.kinds
    variables = [name for name in model.spec.formula.variables if kinds[name] != "words"]
    if not variables:
        raise DataError("The model has only words(), whose independence is not checked.")
    if given is None:
        if len(variables) > PREDICTORS:
            notes.add(
                f"Only the first {PREDICTORS} of {{}} predictors were checked. Choose others "
                "with predictors=, such as the first rows of importance().",
                f"{len(variables):,}",
            )
        return list(variables[:PREDICTORS])
    names = list(dict.fromkeys([given] if isinstance(given, str) else given))
    limits.enforce(len(names), PREDICTORS, "predictors to check", "Name fewer.")
    if not names or not set(names) <= set(variables):
        raise DataError(
            f"predictors must be some of the fit's: {show_all(variables)}; not "
            f"{show_all(name for name in names if name not in variables) or 'none'}."
        )
    return names


def rows_as_fitted(
    model: Model, data: Any, labels: Any, weights: Any, subset: Any, notes: Notes
) -> Rows:
    """The rows of `data` that would train the model, with its computed columns."""
    spec = model.spec
    how = f"check_assumptions({'fit, x, y' if labels is None else 'fit, data'})"
    found = in_memory(reopen(spec, data, labels, weights, subset, how), "check_assumptions")
    for name, given in (("weights", weights), ("subset", subset)):
        if given is None and name in spec.options.arrays:
            notes.add(
                "The fit does not keep what it was given as an array, so the check went without: "
                "{}. Pass the same to check_assumptions.",
                name,
            )
    rows = training_rows(found, spec)
    if not rows.table.n_rows:
        raise DataError("There are no rows to check.")
    groups = Groups(rows.labels.codes, None, len(rows.labels.levels))
    for term in model.terms.values():
        if term.family.assumes_normal == "logs":
            # The family refuses a value that has no log, naming its predictor and row.
            term.family.summarize(rows.table, term.columns, groups)
    return rows

"""A list of fitted terms, with priors and class offsets."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import where
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.arrow import is_arrow_text
from bayesnb.data.containers import as_table
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate
from bayesnb.model.batches import Batch
from bayesnb.model.priors import Prior, class_priors
from bayesnb.model.spec import Spec
from bayesnb.model.term import FittedTerm
from bayesnb.model.training_summary import TrainingSummary


class Model:
    """A class's score is its log prior, plus its offset, plus each term's weighted evidence."""

    def __init__(
        self, spec: Spec, summary: TrainingSummary, notes: Notes, threshold: float | None = None
    ) -> None:
        summary = summary.finished()
        self.spec, self.summary, self.classes = spec, summary, summary.classes
        self.threshold, self.present = threshold, summary.counts > 0
        _check_rows(spec, summary)
        self._set_priors(spec.options.prior)
        weights = {term.name: term.weight for term in spec.structure or () if term.weight != 1}
        # For scoring alone: each batch's estimate, and any weight that it leaves to be applied.
        self.batches: list[tuple[Batch, Estimate, float]] = []
        for batch, own in summary.parts:
            each = np.array([weights.get(name, 1.0) for name in batch.terms]) if weights else None
            alone, response = batch.family.spans_columns, spec.formula.response_name
            context = Context(
                batch.columns,
                self.classes,
                self.present,
                response,
                notes,
                threshold,
                term=batch.terms[0],
                weights=None if alone else each,
                origins=spec.formula.origins,
            )
            with np.errstate(all="ignore"):
                estimate = batch.family.estimate(own, context)
            self.batches.append((batch, estimate, weights.get(context.term, 1) if alone else 1))
        self._other: Model | None = None

    def _set_priors(self, prior: Prior) -> None:
        counts, laplace = self.summary.counts, self.spec.options.laplace
        self.priors = class_priors(prior, self.classes, counts, laplace)
        with np.errstate(divide="ignore"):
            self.intercepts = np.log(self.priors)
        if self.spec.offsets:
            self.intercepts += [self.spec.offsets.get(label, 0) for label in self.classes.labels]

    def __reduce__(self) -> tuple[Any, ...]:
        """For Dask's workers, which run this release; a fit's pickle is a versioned one."""
        return Model, (self.spec, self.summary, Notes(), self.threshold)

    def with_prior(self, prior: Prior) -> Model:
        other = copy.copy(self)
        other.spec = replace(self.spec, options=replace(self.spec.options, prior=prior))
        other._other = None
        other._set_priors(prior)
        return other

    def __copy__(self) -> Model:
        other = object.__new__(Model)
        vars(other).update(vars(self))
        return other

    def with_threshold(self, threshold: float | None) -> Model:
        if threshold == self.threshold or not any(
            x[0].family.has_empty_cells for x in self.batches
        ):
            return self
        other = self._other
        if other is None or other.threshold != threshold:
            other = self._other = Model(self.spec, self.summary, Notes(), threshold)
        return other

    @cached_property
    def terms(self) -> dict[Hashable, FittedTerm]:
        """Each term by its name, in order."""
        places = {
            name: (estimate, part.summary, j)
            for (batch, estimate, _), part in zip(self.batches, self.summary.parts, strict=True)
            for j, name in enumerate(batch.terms)
        }
        terms = self.spec.terms(self.summary.kinds)
        return {term.name: FittedTerm(*term, *places[term.name]) for term in terms}

    @cached_property
    def term_of(self) -> dict[Hashable, FittedTerm]:
        """The first term that models each variable, if any does."""
        return {column: term for term in reversed(self.terms.values()) for column in term.columns}

    @cached_property
    def _class_index(self) -> pd.Index:
        labels = self.classes.labels
        return _text_index(labels) if set(map(type, labels)) == {str} else self.classes.index()

    def class_index(self) -> pd.Index:
        """A new one, that shares nothing which can change."""
        # A slice of Arrow strings is a new array of cells that cannot change; NumPy's is a view.
        classes = self._class_index
        return classes[:] if is_arrow_text(classes.array) else classes.copy(deep=True)

    @cached_property
    def class_dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.class_index(), ordered=self.classes.ordered)

    @cached_property
    def _blank(self) -> set[Hashable]:
        return self.summary.blank()

    def read(self, newdata: Any) -> Table:
        """`newdata` with the computed columns."""
        formula = self.spec.formula
        return self.completed(as_table(newdata, self._inputs, formula.response is None))

    @cached_property
    def _inputs(self) -> Sequence[Hashable]:
        return self.spec.formula.inputs()

    def completed(self, table: Table) -> Table:
        formula = self.spec.formula
        if not self._blank:
            return formula.completed(table)
        # Training saw nothing of these, not even whether they are numbers.
        table.positions(formula.inputs())
        unknown = np.full(table.n_rows, np.nan)
        return formula.completed(table).with_columns(dict.fromkeys(self._blank, unknown))


@lru_cache(maxsize=16)
def _text_index(labels: tuple[Hashable, ...]) -> pd.Index:
    """pandas takes a tenth of a small fit's time to make one, and refits have the same classes."""
    return pd.Index(list(labels))


def _check_rows(spec: Spec, summary: TrainingSummary) -> None:
    if not np.count_nonzero(summary.rows):
        causes = [
            f"{count:,} {cause}"
            for count, cause in [
                (summary.unlabelled, f"lack {show(spec.formula.response_name)}"),
                (summary.incomplete, "are incomplete"),
            ]
            if count
        ]
        if spec.options.subset is not None and not causes:
            causes.append(f"the subset {show(spec.options.subset)} is empty or weighs nothing")
        advice = (
            " If each line ends in a separator, read the file with index_col=False."
            if summary.unlabelled
            else ""
        )
        raise DataError(
            f"There are no rows to fit{': ' if causes else ''}{' and '.join(causes)}.{advice}"
        )
    for k in where((summary.rows > 1) & (summary.counts <= 1 + 1e-9)):
        raise DataError(
            f"The weights of class {show(summary.classes.labels[k])} total {summary.counts[k]:g}. "
            "Weights are frequencies: rescale them, for example to sum to the number of rows."
        )

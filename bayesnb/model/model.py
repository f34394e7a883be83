"""A digest, checked and turned into priors and estimates."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import where
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.containers import as_table
from bayesnb.data.table import Table
from bayesnb.families.base import Estimate, Family, Setting
from bayesnb.model.priors import class_priors
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import Digest


class Place(NamedTuple):
    """Where a term's parameters are: position `j` of the estimate for `family`."""

    family: Family
    estimate: Estimate
    j: int


class Model:
    """Never handed to users, who see it through a fit."""

    def __init__(
        self, recipe: Recipe, digest: Digest, notes: Notes, threshold: float | None = None
    ) -> None:
        self.recipe, self.digest, self.classes = recipe, digest, digest.classes
        self.threshold = threshold
        _check_rows(recipe, digest)
        options, response = recipe.options, recipe.design.response_name
        self.priors = class_priors(options.prior, self.classes, digest.counts, options.laplace)
        self.estimates: dict[Family, Estimate] = {}
        with np.errstate(all="ignore"):
            self.log_priors = np.log(self.priors)
            for family, part in digest.parts.items():
                setting = Setting(
                    part.names, self.classes, digest.counts > 0, response, notes, threshold
                )
                self.estimates[family] = family.estimate(part.summary, setting)
        self._other: Model | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.recipe, self.digest, Notes(), self.threshold)

    def with_threshold(self, threshold: float | None) -> Model:
        if threshold == self.threshold or not any(f.has_empty_cells for f in self.estimates):
            return self
        other = self._other
        if other is None or other.threshold != threshold:
            other = self._other = Model(self.recipe, self.digest, Notes(), threshold)
        return other

    @cached_property
    def terms(self) -> dict[Hashable, Place]:
        """Each term, in the formula's order."""
        by_variable = {}
        for family, estimate in self.estimates.items():
            for j, name in enumerate(estimate.setting.names):
                label = family.term
                by_variable[name] = (label or name, Place(family, estimate, 0 if label else j))
        return dict(map(by_variable.__getitem__, self.recipe.design.variables))

    @cached_property
    def class_index(self) -> pd.Index:
        """Apart from `class_dtype`'s, whose hash table makes every slice of it slow."""
        return self.classes.index()

    @cached_property
    def class_dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.classes.index(), ordered=self.classes.ordered)

    @cached_property
    def _blank(self) -> set[Hashable]:
        return self.digest.blank()

    def read(self, newdata: Any) -> Table:
        """`newdata` with the computed columns."""
        design = self.recipe.design
        table = as_table(newdata, design.variables if design.response is None else None)
        return self.completed(table)

    def completed(self, table: Table) -> Table:
        design = self.recipe.design
        if not self._blank:
            return design.completed(table)
        # Training saw nothing of these, not even whether they are numbers.
        table.positions(design.inputs())
        unknown = np.full(table.n_rows, np.nan)
        return design.completed(table).with_columns(dict.fromkeys(self._blank, unknown))


def _check_rows(recipe: Recipe, digest: Digest) -> None:
    if not digest.rows.any():
        causes = [
            f"{count:,} {cause}"
            for count, cause in [
                (digest.unlabelled, f"lack {show(recipe.design.response_name)}"),
                (digest.incomplete, "are incomplete"),
            ]
            if count
        ]
        if recipe.options.subset is not None and not causes:
            causes.append(f"the subset {show(recipe.options.subset)} is empty or weighs nothing")
        advice = (
            " If each line ends in a separator, read the file with index_col=False."
            if digest.unlabelled
            else ""
        )
        raise DataError(
            f"There are no rows to fit{': ' if causes else ''}{' and '.join(causes)}.{advice}"
        )
    for k in where((digest.rows > 1) & (digest.counts <= 1 + 1e-9)):
        raise DataError(
            f"The weights of class {show(digest.classes.labels[k])} total {digest.counts[k]:g}. "
            "Weights are frequencies: rescale them, for example to sum to the number of rows."
        )

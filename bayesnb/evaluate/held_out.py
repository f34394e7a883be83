"""Each row's scores from a model that has not seen its fold.

Terms add, so they are split in two. Those whose summaries merge exactly are summarised once a
fold, and each model merges the other folds. The rest are refitted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from bayesnb.arrays import Floats, Ints, Mask
from bayesnb.errors import Notes
from bayesnb.families.binned import binned
from bayesnb.formula.evaluator import learners
from bayesnb.progress import tracked
from bayesnb.summaries.groups import Groups
from bayesnb.training import posterior
from bayesnb.training.cases import Rows, needs_complete_rows
from bayesnb.training.digest import Digest, digest_rows, merge_digests
from bayesnb.training.driver import fit_recipe
from bayesnb.training.learning import learn
from bayesnb.training.model import Model, audit
from bayesnb.training.priors import rule_weights
from bayesnb.training.recipe import Recipe
from bayesnb.training.sources import Memory, naming


class HeldOut:
    """`rows` carry their own labels and weights; `scores` is classes by rows, once `run`."""

    def __init__(self, rows: Rows, notes: Notes, progress: bool) -> None:
        self._rows, self._notes, self._progress = rows, notes, progress
        self._classes = rows.labels.levels
        self.scores = np.zeros((len(self._classes), rows.table.n_rows))

    def run(self, recipe: Recipe, folds: list[Ints] | None, name: Callable[[int], str]) -> None:
        """`folds` is None for leave-one-out; `name` gives a fold's name for messages."""
        merged, refitted = self._split(recipe)
        if merged and folds is None:
            self._leave_one_out(merged, name)
        elif merged and folds:
            self._by_merging(merged, dict(enumerate(folds)), None, name)
        if refitted:
            every = np.arange(self._rows.table.n_rows)
            for number, fold in enumerate(self._tracked(folds or list(every[:, None]))):
                with naming(name(number)):
                    training = self._rows.take(np.delete(every, fold))
                    learned = learn(refitted, Memory(training))
                    self._add(learned, digest_rows(learned, training), fold, prior=not merged)

    def _tracked(self, folds: Iterable[Ints]) -> Iterable[Ints]:
        return tracked(folds, "folds", self._progress)

    def _split(self, recipe: Recipe) -> tuple[Recipe | None, Recipe | None]:
        design, options = recipe.design, recipe.options
        learning = {name for name in design.computed if any(map(learners, design.nodes(name)))}
        families = (*options.by_kind.values(), *options.by_name.values())
        if not learning and all(x.merges_exactly and not isinstance(x, binned) for x in families):
            return recipe, None
        whole = fit_recipe(recipe, Memory(self._rows), self._notes)
        learning.update(whole.recipe.design.edges)
        refit = {
            name
            for family, part in whole.digest.parts.items()
            if not family.merges_exactly or learning.intersection(part.names)
            for name in part.names
        }
        # Dropping incomplete rows ties each term to all the others.
        if refit and (needs_complete_rows(recipe) or len(refit) == len(design.variables)):
            return None, recipe
        merged, refitted = (
            replace(recipe, design=design.only(names), options=replace(options, overall=None))
            for names in (set(design.variables) - refit, refit)
        )
        return merged, refitted if refit else None

    def _add(self, recipe: Recipe, digest: Digest, fold: Ints, prior: bool = True) -> None:
        model = Model(recipe, digest, self._notes)
        table = model.completed(self._rows.table.take(fold))
        own = posterior.relative_scores(model, table, self._notes, prior)
        for k, found in enumerate(model.classes.exact_positions(self._classes.labels)):
            self.scores[k, fold] += own[found] if found >= 0 else -np.inf

    def _by_merging(
        self,
        recipe: Recipe,
        folds: dict[int, Ints],
        always: Ints | None,
        name: Callable[[int], str],
    ) -> None:
        """`always` are rows that are in no fold, and so in every model."""
        merge = partial(merge_digests, recipe)
        digests = [digest_rows(recipe, self._rows.take(fold)) for fold in folds.values()]
        nothing = digest_rows(recipe, self._rows.take(np.arange(0)))
        # Merging those before with those after never subtracts, which an outlier would spoil.
        after = list(accumulate(reversed(digests), lambda rest, x: merge(x, rest), initial=nothing))
        before = nothing if always is None else digest_rows(recipe, self._rows.take(always))
        audit(recipe, merge(before, after.pop()), self._notes)
        for number, fold, digest in zip(folds, self._tracked(folds.values()), digests, strict=True):
            with naming(name(number)):
                self._add(recipe, merge(before, after.pop()), fold)
            before = merge(before, digest)

    def _leave_one_out(self, recipe: Recipe, name: Callable[[int], str]) -> None:
        """Most rows change only their own class's parameters, in a way that has a formula."""
        model = fit_recipe(recipe, Memory(self._rows), self._notes)
        table, labels, weights = (
            model.completed(self._rows.table),
            self._rows.labels,
            self._rows.weights,
        )
        trains: Mask = (labels.codes >= 0) & (True if weights is None else weights > 0)
        if needs_complete_rows(recipe):
            trains &= ~table.incomplete(recipe.design.variables)
            trains &= ~self._rows.table.incomplete(recipe.design.inputs())
        scores = np.empty((len(model.classes), table.n_rows))
        posterior.each_block(model, table, self._notes, lambda at, x: np.copyto(scores[:, at], x))
        trained = np.flatnonzero(trains)
        rows = replace(self._rows, table=table).take(trained)
        groups = Groups(
            model.classes.exact_positions(rows.labels.levels.labels)[rows.labels.codes],
            rows.weights,
            len(model.classes),
        )
        with np.errstate(all="ignore"):
            own = sum(x.held_out(rows.table, groups) for x in model.estimates.values())
            scores[groups.codes, trained] = own + _held_out_log_prior(model, groups)
        irregular = ~np.isfinite(scores.max(axis=0))
        found = model.classes.exact_positions(self._classes.labels)
        self.scores += np.where(irregular, 0, np.where(found[:, None] >= 0, scores[found], -np.inf))
        if irregular.any():
            folds = {int(row): row[None] for row in np.flatnonzero(irregular)}
            self._by_merging(recipe, folds, np.flatnonzero(~irregular), name)


def _held_out_log_prior(model: Model, groups: Groups) -> Floats:
    """On the scale of the whole model's priors; NaN where too little of the class is left."""
    options, counts = model.recipe.options, model.digest.counts[groups.codes]
    left = counts - (1 if groups.weights is None else groups.weights)
    change: Floats | float = 1.0
    if isinstance(options.prior, str):
        after, before = (rule_weights(options.prior, x, options.laplace) for x in (left, counts))
        change = after / before
    return np.where(
        left > 1 + 1e-6 * counts, model.log_priors[groups.codes] + np.log(change), np.nan
    )

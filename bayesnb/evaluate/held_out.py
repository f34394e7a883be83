"""Each row's scores from a model that has not seen its fold.

Terms add, so they are split in two. Those whose summaries merge exactly are summarised once a
fold, and each model merges the other folds. The rest are refitted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import Notes
from bayesnb.core.progress import tracked
from bayesnb.data.sources import Memory, Rows, naming
from bayesnb.evaluate.folds import Folds
from bayesnb.fitting.audit import audit
from bayesnb.fitting.earlier_passes import learn, quantile_binned
from bayesnb.fitting.selection import needs_complete_rows
from bayesnb.fitting.train import fit_recipe
from bayesnb.formula.evaluator import learners
from bayesnb.model import posterior
from bayesnb.model.model import Model
from bayesnb.model.priors import rule_weights
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import Digest, digest_rows, merge_digests
from bayesnb.summaries.groups import Groups

# More folds than this are summarised in bundles first, so that few digests are held at once.
_DIGESTS_AT_ONCE = 32


class HeldOut:
    """`rows` carry their own labels and weights; `name` gives a fold's name for messages."""

    def __init__(
        self, rows: Rows, codes: Ints, name: Callable[[int], str], notes: Notes, progress: bool
    ) -> None:
        self._rows, self._name, self._notes, self._progress = rows, name, notes, progress
        self._folds, self._classes = Folds(codes), rows.labels.levels
        # Kept in fold order, so that each fold's scores go to one stretch of memory.
        self._scores = np.zeros((len(self._classes), len(codes)))

    def scores(self, recipe: Recipe) -> Floats:
        """Classes by rows: log posteriors, but for a constant in each row."""
        merged, refitted = self._split(recipe)
        if merged and len(self._folds) == self._rows.table.n_rows:
            self._leave_one_out(merged)
        elif merged:
            self._by_merging(merged, np.ones(len(self._folds), dtype=bool))
        if refitted:
            self._by_refitting(refitted, prior=not merged)
        return self._folds.in_row_order(self._scores)

    def _split(self, recipe: Recipe) -> tuple[Recipe | None, Recipe | None]:
        """The recipes of the terms to merge and of those to refit, if there are any."""
        design, options = recipe.design, recipe.options
        learning = {name for name in design.computed if any(map(learners, design.nodes(name)))}
        families, binned = (
            [*options.by_kind.values(), *options.by_name.values()],
            quantile_binned(recipe),
        )
        if not (learning or binned) and all(family.merges_exactly for family in families):
            return recipe, None
        whole = fit_recipe(recipe, Memory(self._rows), self._notes).digest
        learning.update(x for x in binned if whole.kinds[x] == "number" or x in options.by_name)
        refit = {
            name
            for family, part in whole.parts.items()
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

    def _add(self, recipe: Recipe, digest: Digest, fold: int, prior: bool = True) -> None:
        model = Model(recipe, digest, self._notes)
        table = model.completed(self._rows.table.take(self._folds.rows(fold)))
        own = posterior.relative_scores(model, table, self._notes, prior)
        self._scores[:, self._folds.span(fold)] += self._for_all_classes(model, own)

    def _for_all_classes(self, model: Model, scores: Floats) -> Floats:
        """A class that `model` never met is impossible."""
        if model.classes.labels == self._classes.labels:
            return scores
        found = model.classes.exact_positions(self._classes.labels)
        return np.where(found[:, None] >= 0, scores[found], -np.inf)

    def _by_refitting(self, recipe: Recipe, prior: bool) -> None:
        for fold in tracked(range(len(self._folds)), "folds", self._progress):
            with naming(self._name(fold)):
                training = self._rows.where(self._folds.codes != fold)
                learned = learn(recipe, Memory(training))
                self._add(learned, digest_rows(learned, training), fold, prior)

    def _by_merging(self, recipe: Recipe, wanted: Mask) -> None:
        """Score the `wanted` folds; the others are in every model."""
        folds = np.flatnonzero(wanted).tolist()
        always = self._digest(recipe, np.flatnonzero(~wanted).tolist())
        pairs = self._without_each(recipe, folds, always)
        for fold in tracked(folds, "folds", self._progress):
            own, others = next(pairs)
            if fold == folds[0]:
                audit(recipe, merge_digests(recipe, others, own), self._notes)
            with naming(self._name(fold)):
                self._add(recipe, others, fold)

    def _digest(self, recipe: Recipe, folds: list[int]) -> Digest:
        return digest_rows(recipe, self._rows.take(self._folds.rows_of_all(folds)))

    def _without_each(
        self, recipe: Recipe, folds: list[int], before: Digest
    ) -> Iterator[tuple[Digest, Digest]]:
        """For each of `folds`: its digest, and that of all the others together with `before`.

        Merging those before it with those after it never subtracts, which an outlier would spoil.
        """
        merge, size = partial(merge_digests, recipe), -(-len(folds) // _DIGESTS_AT_ONCE)
        bundles = [folds[part] for part in parallel.slices(len(folds), size)]
        digests = [self._digest(recipe, bundle) for bundle in bundles]
        after = list(accumulate(digests[:0:-1], lambda later, digest: merge(digest, later)))
        for bundle, own in zip(bundles, digests, strict=True):
            others = merge(before, after.pop()) if after else before
            yield from self._without_each(recipe, bundle, others) if bundle[1:] else [(own, others)]
            before = merge(before, own)

    def _leave_one_out(self, recipe: Recipe) -> None:
        """Most rows change only their own class's parameters, in a way that has a formula."""
        model = fit_recipe(recipe, Memory(self._rows), self._notes)
        table = model.completed(self._rows.table)
        scores = np.empty((len(model.classes), table.n_rows))
        posterior.each_block(model, table, self._notes, lambda at, x: np.copyto(scores[:, at], x))
        trains = (self._rows.labels.codes >= 0) & (
            self._rows.weights is None or self._rows.weights > 0
        )
        if needs_complete_rows(recipe):
            trains &= ~table.incomplete([*recipe.design.inputs(), *recipe.design.computed])
        rows = replace(self._rows, table=table).where(trains)
        codes = model.classes.exact_positions(rows.labels.levels.labels)[rows.labels.codes]
        groups = Groups(codes, rows.weights, len(model.classes))
        with np.errstate(all="ignore"):
            own = sum(x.held_out(rows.table, groups) for x in model.estimates.values())
            scores[codes, np.flatnonzero(trains)] = own + _held_out_log_prior(model, groups)
        scores = scores.take(self._folds.order, axis=1)
        irregular = ~np.isfinite(scores.max(axis=0))
        self._scores += np.where(irregular, 0, self._for_all_classes(model, scores))
        if irregular.any():
            self._by_merging(recipe, irregular)


def _held_out_log_prior(model: Model, groups: Groups) -> Floats:
    """On the scale of the whole model's priors; NaN where too little of the class is left."""
    options, counts = model.recipe.options, model.digest.counts[groups.codes]
    left = counts - (1 if groups.weights is None else groups.weights)
    log_priors = model.log_priors[groups.codes]
    if isinstance(options.prior, str):
        after, before = (rule_weights(options.prior, x, options.laplace) for x in (left, counts))
        log_priors += np.log(after / before)
    return np.where(left > 1 + 1e-6 * counts, log_priors, np.nan)

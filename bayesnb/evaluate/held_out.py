"""Each row's scores from a model that has not seen its fold.

Terms add, so they are split in two. Those whose summaries merge exactly are summarised once a
fold, and each model merges the other folds. The rest are refitted: for leave-one-out, once for
each set of rows without which they learn the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import Notes
from bayesnb.core.progress import tracked
from bayesnb.data.sources import Memory, Rows, naming
from bayesnb.evaluate.alike import alike_rows
from bayesnb.evaluate.folds import Folds
from bayesnb.families.base import Family
from bayesnb.fitting.audit import audit
from bayesnb.fitting.earlier_passes import learn
from bayesnb.fitting.selection import summarize_rows
from bayesnb.fitting.train import fit_spec
from bayesnb.model import evidence, posterior
from bayesnb.model.merging import merge_folds, without_each
from bayesnb.model.model import Model
from bayesnb.model.priors import rule_weights
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary
from bayesnb.summaries.groups import Groups

# More folds than this are summarised in bundles first, so that few summaries are held at once.
_SUMMARIES_AT_ONCE = 32


class HeldOut:
    """`rows` carry their own labels and weights; `name` gives a fold's name for messages."""

    def __init__(
        self, rows: Rows, codes: Ints, name: Callable[[int], str], notes: Notes, progress: bool
    ) -> None:
        self._rows, self._name, self._notes, self._progress = rows, name, notes, progress
        self._folds, self._classes = Folds(codes), rows.labels.levels
        self._is_one_out = len(self._folds) == rows.table.n_rows
        # Kept in fold order, so that each fold's scores go to one stretch of memory.
        self._scores = np.zeros((len(self._classes), len(codes)))

    def scores(self, spec: Spec) -> Floats:
        """Classes by rows: log posteriors, but for a constant in each row."""
        for number, add in enumerate(self._steps(spec)):
            add(prior=not number)
        return self._folds.in_row_order(self._scores)

    def _steps(self, spec: Spec) -> Sequence[Callable[..., None]]:
        """Each adds the evidence of some terms, and the `prior` if it is told to."""
        formula, refit_all = spec.formula, [partial(self._by_refitting, spec)]
        merge = self._leave_one_out if self._is_one_out else self._by_merging
        learning = set(filter(formula.learns, formula.computed))
        rescaled = set(filter(formula.only_rescales, learning)) if self._is_one_out else set()
        if not (learning or spec.method.learns(spec)) and all(
            self._merges(x) and not x.needs_earlier_pass for x in spec.families()
        ):
            return [partial(merge, spec)]
        whole = fit_spec(spec, Memory(self._rows), self._notes)
        # A linear model's products are not columns until the levels in them are known.
        if spec.method.learns(spec) or (spec.needs_complete_rows and learning > rescaled):
            return refit_all
        learning -= {x for x in rescaled if whole.term_of[x].family.ignores_units}
        learning.update(x for x, own in whole.spec.settled.items() if whole.terms[x].family is own)
        refit = {
            name
            for term in whole.terms.values()
            if not self._merges(term.family) or learning.intersection(term.columns)
            for name in term.columns
        }
        # Dropping incomplete rows ties each term to all the others.
        if refit and spec.needs_complete_rows:
            return refit_all
        steps: list[Callable[..., None]] = []
        if merged := set(formula.variables) - refit:
            steps.append(partial(merge, spec.only(merged)))
        for name in filter(refit.__contains__, formula.variables if self._is_one_out else ()):
            if sets := alike_rows(spec, whole, name, self._rows):
                steps.append(partial(self._by_sets, spec.only([name]), sets))
                refit.remove(name)
        return [*steps, partial(self._by_refitting, spec.only(refit))] if refit else steps

    def _merges(self, family: Family) -> bool:
        """One row at a time, there are too many folds to refit what merges all but exactly."""
        return family.merges_exactly or self._is_one_out

    def _add(self, spec: Spec, summary: TrainingSummary, fold: int, prior: bool) -> None:
        model = Model(spec, summary, self._notes)
        table = model.completed(self._rows.table.take(self._folds.rows(fold)))
        own = posterior.relative_scores(model, table, self._notes, prior)
        self._scores[:, self._folds.span(fold)] += self._for_all_classes(model, own)

    def _for_all_classes(self, model: Model, scores: Floats) -> Floats:
        """A class that `model` never met is impossible."""
        if model.classes.labels == self._classes.labels:
            return scores
        found = model.classes.exact_positions(self._classes.labels)
        return np.where(found[:, None] >= 0, scores[found], -np.inf)

    def _by_refitting(self, spec: Spec, prior: bool) -> None:
        for fold in tracked(range(len(self._folds)), "folds", self._progress):
            with naming(self._name(fold)):
                training = self._rows.where(self._folds.codes != fold)
                learned = learn(spec, Memory(training), self._notes)
                self._add(learned, summarize_rows(learned, training), fold, prior)

    def _by_sets(self, spec: Spec, sets: list[Ints], prior: bool) -> None:
        """Leave one out, where `spec` learns the same without any row of a set."""
        for rows in sets:
            with naming(self._name(int(self._folds.codes[rows[0]]))):
                others = self._rows.where(np.arange(self._rows.table.n_rows) != rows[0])
                learned = learn(spec, Memory(others), self._notes)
            self._leave_one_out(learned, prior, rows)

    def _by_merging(self, spec: Spec, prior: bool, wanted: Mask | None = None) -> None:
        """Score the `wanted` folds, or all; the others are in every model."""
        wanted = np.ones(len(self._folds), dtype=bool) if wanted is None else wanted
        folds = np.flatnonzero(wanted).tolist()
        always = self._summary(spec, np.flatnonzero(~wanted).tolist())
        pairs = self._without_each(spec, folds, always)
        for fold in tracked(folds, "folds", self._progress):
            own, others = next(pairs)
            if fold == folds[0]:
                audit(spec, merge_folds(spec, others, own), self._notes)
            with naming(self._name(fold)):
                self._add(spec, others, fold, prior)

    def _summary(self, spec: Spec, folds: list[int]) -> TrainingSummary:
        return summarize_rows(spec, self._rows.take(self._folds.rows_of_all(folds)))

    def _without_each(
        self, spec: Spec, folds: list[int], before: TrainingSummary
    ) -> Iterator[tuple[TrainingSummary, TrainingSummary]]:
        """For each of `folds`: its summary, and that of all the others together with `before`."""
        size = -(-len(folds) // _SUMMARIES_AT_ONCE)
        bundles = [folds[part] for part in parallel.slices(len(folds), size)]
        summaries = [self._summary(spec, bundle) for bundle in bundles]
        each = zip(bundles, summaries, without_each(spec, summaries, before), strict=True)
        for bundle, own, others in each:
            yield from self._without_each(spec, bundle, others) if bundle[1:] else [(own, others)]

    def _leave_one_out(self, spec: Spec, prior: bool, only: Ints | None = None) -> None:
        """What most rows change has a formula; the others get models of their own."""
        model = fit_spec(spec, Memory(self._rows), self._notes)
        given = self._rows if only is None else self._rows.take(only)
        table = model.completed(given.table)
        scores = np.empty((len(model.classes), table.n_rows))
        evidence.each_block(
            model, table, self._notes, lambda at, x: np.copyto(scores[:, at], x), prior
        )
        trains = (given.labels.codes >= 0) & (given.weights is None or given.weights > 0)
        if spec.needs_complete_rows:
            trains &= ~table.incomplete([*spec.formula.inputs(), *spec.formula.computed])
        rows = replace(given, table=table).where(trains)
        codes = model.classes.exact_positions(rows.labels.levels.labels)[rows.labels.codes]
        groups = Groups(codes, rows.weights, len(model.classes))
        with np.errstate(all="ignore"):
            changes = np.zeros((len(model.classes), rows.table.n_rows))
            # Times 0, a NaN still asks for a model.
            changes[codes, np.arange(len(codes))] = _log_prior_changes(model, groups) * prior
            for _, estimate, _ in model.batches if len(codes) else ():
                changes += estimate.held_out(rows.table, groups)
        changes[~model.present] = 0
        scores[:, trains] += changes
        folds = self._folds.codes if only is None else self._folds.codes[only]
        irregular = ~np.isfinite(scores.max(axis=0))
        for total, own in zip(self._scores, self._for_all_classes(model, scores), strict=True):
            total[folds] += np.where(irregular, 0, own)
        if irregular.any():
            wanted = np.isin(np.arange(len(self._folds)), folds[irregular])
            self._by_merging(model.spec, prior, wanted)


def _log_prior_changes(model: Model, groups: Groups) -> Floats:
    """For each row's own class; NaN where too little of the class is left."""
    options, counts = model.spec.options, model.summary.counts[groups.codes]
    left, changes = counts - groups.row_weights(), np.zeros(len(counts))
    if isinstance(options.prior, str):
        after, before = (rule_weights(options.prior, x, options.laplace) for x in (left, counts))
        changes += np.log(after / before)
    return np.where(left > 1 + 1e-6 * counts, changes, np.nan)

"""What to change when an assumption fails. No two remedies claim the same predictor."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnb.core.errors import show
from bayesnb.evaluate.assumptions.checked_rows import Predictor
from bayesnb.evaluate.assumptions.draft import Draft, Group
from bayesnb.evaluate.assumptions.samples import ClassSample
from bayesnb.evaluate.assumptions.shapes import Shape

# What a joint() needs in every class: rows for each column, and a correlation matrix that is far
# from singular. A column further than this from normal stays out.
_ROWS_PER_COLUMN, _LEAST_EIGENVALUE, _FURTHEST = 8, 1e-3, 0.15
# As in AIC, a joint factor must gain this much chi-squared for each parameter that it adds.
_GAIN_PER_PARAMETER = 2

Change = Callable[[Draft], Draft]


class Remedies:
    """The changes to `draft` that the findings call for; `shapes` has those of its densities."""

    def __init__(
        self,
        draft: Draft,
        chosen: list[Predictor],
        shapes: Mapping[Hashable, Shape],
        samples: list[ClassSample],
        dependence: pd.DataFrame,
        normality: pd.DataFrame,
    ) -> None:
        self.draft, self.samples, self.chosen, self._shapes = draft, samples, chosen, shapes
        failed = set(normality["predictor"][normality["flagged"]])
        tested = set(normality["predictor"])
        spanning = {x.name for x in chosen if x.spanning is not None}
        self._families = {
            name: shape.family
            for name, shape in shapes.items()
            if (name in failed or (shape.is_lumpy and name not in tested))
            and name in draft.families
            and name not in spanning
        }
        self._logs = {x: shift for x in failed if (shift := shapes[x].shift) is not None}
        self._logs |= {x.name: 0 for x in chosen if x.family.assumes_normal == "logs"}
        can_respell = draft.response and not draft.has_products
        self._in_place = {x: v for x, v in self._logs.items() if can_respell and x in spanning}
        self._joints: list[Group] = []
        self._pairs: list[Group] = []
        self._is_dependent = bool(len(found := dependence[dependence["flagged"]]))
        if draft.response and draft.families:
            self._group(found, self._near_normal(normality) | draft.joined)
        whole = self._with_pairs(self._with_joints(self._with_logs(draft)))
        self._text_of = {
            x: whole.text(group) for group in self._joints + self._pairs for x in group
        }

    def _near_normal(self, normality: pd.DataFrame) -> set[Hashable]:
        gaps: dict[Hashable, list[tuple[float, float]]] = {}
        for name, gap, n in (
            normality[["predictor", "effect", "n"]].dropna().itertuples(index=False)
        ):
            gaps.setdefault(name, []).append((gap, n))
        return {
            name
            for name, own in gaps.items()
            if not (name in self._families and self._shapes[name].is_lumpy)
            and (name in self._logs or np.average(own, 0, np.array(own)[:, 1])[0] < _FURTHEST)
        }

    def _group(self, found: pd.DataFrame, normal: set[Hashable]) -> None:
        """Join the most dependent first."""
        group_of = {name: group for group in self.draft.terms for name in group}
        families = {**self.draft.families, **self._families}
        n_levels = {
            x.name: len(np.unique(np.concatenate([own.known(x.name) for own in self.samples])))
            for x in self.chosen
            if families[x.name] in ("categorical", "bernoulli") and x.name not in normal
        }
        refused = set()
        for a, b, statistic in found[["first", "second", "statistic"]].itertuples(index=False):
            if group_of[a] == group_of[b] or (both := group_of[a] + group_of[b]) in refused:
                continue
            if {a, b} <= normal:
                is_sound = self._can_be_joint(both)
            else:
                added = len(self.samples) * (n_levels.get(a, 0) - 1) * (n_levels.get(b, 0) - 1)
                is_pair = len(both) == 2 and {a, b} <= n_levels.keys()
                is_sound = is_pair and statistic > _GAIN_PER_PARAMETER * added
            if is_sound:
                group_of.update(dict.fromkeys(both, tuple(x for x in group_of if x in both)))
            else:
                refused.add(both)
        for group in dict.fromkeys(group_of.values()):
            if len(group) > 1 and group not in self.draft.terms:
                (self._joints if group[0] in normal else self._pairs).append(group)

    def _can_be_joint(self, names: Group) -> bool:
        least, numbers = _ROWS_PER_COLUMN * len(names), self._shapes.keys()
        if not numbers >= set(names) or min(x.size for x in self.samples) < least:
            return False
        for sample in self.samples:
            values = np.array([sample.columns[name] for name in names])
            values = values[:, ~np.isnan(values).any(axis=0)]
            if values.shape[1] < least or not np.ptp(values, axis=1).all():
                return False
            if not np.linalg.eigvalsh(np.corrcoef(values))[0] > _LEAST_EIGENVALUE:
                return False
        return True

    def _with_logs(self, draft: Draft) -> Draft:
        return replace(draft, logged={**draft.logged, **self._in_place})

    def _with_joints(self, draft: Draft) -> Draft:
        members = {name for group in self._joints for name in group}
        logged = {**draft.logged, **{x: self._logs[x] for x in members & self._logs.keys()}}
        return replace(draft.with_terms(self._joints), joined=draft.joined | members, logged=logged)

    def _with_pairs(self, draft: Draft) -> Draft:
        members = self._families.keys() & {name for pair in self._pairs for name in pair}
        return draft.with_terms(self._pairs).with_families({x: self._families[x] for x in members})

    def changes(self) -> Iterator[Change]:
        """In the order to try them. A later one may undo an earlier one's family."""
        lumpy = {x: family for x, family in self._families.items() if self._shapes[x].is_lumpy}
        smooth = {x: family for x, family in self._families.items() if x not in lumpy}
        for families in (lumpy, smooth, dict.fromkeys(smooth, "binned")):
            yield lambda draft, families=families: draft.with_families(families)  # type: ignore[misc]
        yield from (self._with_logs, self._with_joints, self._with_pairs)

    @property
    def can_calibrate(self) -> bool:
        is_open = "calibrate" in self.draft.method.defaults and not self.draft.has_weights
        return is_open and self._is_dependent

    def for_pair(self, first: Hashable, second: Hashable) -> str:
        if (text := self._text_of.get(first)) and text == self._text_of.get(second):
            return text
        if self.draft.has_weights:
            return "none: the term weights allow for it"
        return "calibrate=True" if self.can_calibrate else "drop one of them"

    def for_shape(self, name: Hashable) -> str:
        if name in self._text_of:
            return self._text_of[name]
        if name in self._in_place:
            return self._with_logs(self.draft).text((name,))
        option = f"family={show({name: self._shapes[name].family})}"
        if name in self._families:
            return option
        return f"{'a term of its own' if self.draft.families else 'naive_bayes'} with {option}"

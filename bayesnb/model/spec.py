"""Everything that decides a fit but the data, and the family that it gives each variable."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.data.columns import Kind
from bayesnb.families.base import Family
from bayesnb.families.binned import binned
from bayesnb.families.joint import joint
from bayesnb.fitting.options import Options
from bayesnb.formula.expression import Node
from bayesnb.formula.parser import variable
from bayesnb.formula.resolved import ResolvedFormula

Plan = dict[Family, tuple[Hashable, ...]]


@dataclass(frozen=True)
class Recipe:
    design: ResolvedFormula
    options: Options
    call: str

    def nodes(self) -> list[Node]:
        """Every expression that fitting or predicting evaluates."""
        subset = [] if self.options.subset is None else [variable(self.options.subset)]
        return [expression.node for expression in self.design.expressions() + subset]

    def plan(self, kinds: Mapping[Hashable, Kind]) -> Plan:
        """Each family and the variables that it takes in one batch."""
        design, options = self.design, self.options
        if options.method != "naive_bayes":
            return {joint(options.method, pooled=options.method == "lda"): design.variables}
        special = {name: self._with_edges(x, name) for name, x in options.by_name.items()}
        for name in design.edges.keys() - special.keys():
            if kinds.get(name) == "number":
                special[name] = self._with_edges(options.by_kind["number"], name)
        for label, members in design.joints.items():
            special.update(dict.fromkeys(members, joint(label)))
        # Hashing a family is slow, and there may be 50,000 variables of one kind.
        defaults = {options.by_kind[kind] for kind in set(kinds.values())}
        if not special and len(defaults) == 1:
            return {defaults.pop(): design.variables}
        batches: dict[Family, list[Hashable]] = {}
        for name in design.variables:
            batches.setdefault(special.get(name) or options.by_kind[kinds[name]], []).append(name)
        return {family: tuple(names) for family, names in batches.items()}

    def _with_edges(self, family: Family, name: Hashable) -> Family:
        if isinstance(family, binned) and name in self.design.edges:
            return family.with_edges(self.design.edges[name])
        return family

    def check_names(self) -> None:
        """See that a mapping of families names only predictors that can take one."""
        if not self.options.by_name:
            return
        grouped = self.design.grouped()
        free = dict.fromkeys(name for name in self.design.variables if name not in grouped)
        for name in self.options.by_name:
            if name not in free:
                close = difflib.get_close_matches(str(name), list(map(str, free)), n=1)
                advice = f"Did you mean {close[0]!r}?" if close else f"Those are {show_all(free)}."
                raise DataError(
                    f"family names {show(name)}, which is not a term of its own. {advice}"
                )

    def check_kinds(self, kinds: Mapping[Hashable, Kind]) -> None:
        """See that families meet the kinds of variable that they model."""
        overall = self.options.overall
        if overall and not any(kind in overall.kinds for kind in kinds.values()):
            raise DataError(
                f"family {overall.name!r} models {overall.kinds[0]}s, and no predictor is one. "
                "To give it to a predictor all the same, name that: family={'x': ...}."
            )
        for label, members in self.design.joints.items():
            if factors := [name for name in members if kinds[name] != "number"]:
                raise DataError(
                    f"{label} is a multivariate normal, but {show_all(factors)} is not numeric. "
                    "Join factors with a:b."
                )

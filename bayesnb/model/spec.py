"""A model's specification: everything that decides a fit but the rows."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from bayesnb.core.errors import Notes
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Source
from bayesnb.families.bag_of_words import bag_of_words
from bayesnb.families.base import Family
from bayesnb.families.joint import joint
from bayesnb.families.multinomial import multinomial
from bayesnb.formula.expression import Node
from bayesnb.formula.parser import variable
from bayesnb.formula.resolved import ResolvedFormula
from bayesnb.model.batches import Batch, batches_of
from bayesnb.model.priors import Prior
from bayesnb.model.term import Term


@dataclass(frozen=True)
class Method:
    """A kind of classifier: which options it takes, and how it comes by its terms."""

    name: str

    # Its options and their defaults, besides prior, weights, subset and na_action.
    defaults: ClassVar[Mapping[str, object]] = {}
    needs_complete_rows: ClassVar[bool] = False
    # Whether a:b and poly() make the columns of a linear model.
    linear_formulas: ClassVar[bool] = False
    # The family of numbers, if that is not for the call to say.
    numbers: ClassVar[Family | None] = None

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those of `options` that only this method reads, checked and as plain values."""
        return {}

    def check(self, spec: Spec, notes: Notes) -> None:
        """Refuse, or note, what does not suit it in the formula."""

    def terms(self, spec: Spec) -> tuple[Term, ...] | None:
        """Its terms, if the formula alone decides them and they are not one for each of its own."""
        return None

    def learns(self, spec: Spec) -> bool:
        """Whether `learn` reads the rows, so that a fit is more than a merge of summaries."""
        return False

    def learn(self, spec: Spec, source: Source, notes: Notes) -> Spec:
        """`spec` with the structure, term weights or settings that it takes from the rows."""
        return spec


@dataclass(frozen=True)
class Options:
    """A call's options. `overall` is a family given alone, and `settings` are the method's own.

    `weights` is a column's name and `subset` an expression; `arrays` names those of the two that
    were given as a value for each row, which are not kept. `shared` has the options, such as
    `laplace`, that were given for any family to inherit.
    """

    prior: Prior
    laplace: float
    by_kind: dict[Kind, Family]
    overall: Family | None
    by_name: dict[Hashable, Family]
    weights: Hashable | None
    subset: str | None
    na_action: str
    arrays: tuple[str, ...] = ()
    shared: dict[str, object] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    """The last three fields are learned in earlier passes over the rows.

    `settled` has the family of each variable whose own needed such a pass. `structure` lists the
    terms, if the method chose or weighed them. `offsets` are added to the log priors, by class.
    """

    method: Method
    formula: ResolvedFormula
    options: Options
    call: str
    settled: dict[Hashable, Family] = field(default_factory=dict)
    structure: tuple[Term, ...] | None = None
    offsets: dict[Hashable, float] = field(default_factory=dict)

    @property
    def needs_complete_rows(self) -> bool:
        return self.options.na_action != "pass" or self.method.needs_complete_rows

    def nodes(self) -> list[Node]:
        """Every expression that fitting or predicting evaluates."""
        subset = [] if self.options.subset is None else [variable(self.options.subset)]
        return [expression.node for expression in self.formula.expressions() + subset]

    def families(self) -> list[Family]:
        """Those that a variable may get, whatever its kind."""
        return [*self.options.by_kind.values(), *self.options.by_name.values()]

    def only(self, variables: Collection[Hashable]) -> Spec:
        """Of some of the variables, before any structure is learned."""
        options = replace(self.options, overall=None, shared={})
        return replace(self, formula=self.formula.only(variables), options=options)

    def family_of(self, name: Hashable, kind: Kind) -> Family:
        options = self.options
        if kind != "words":
            return options.by_name.get(name) or options.by_kind[kind]
        given = options.by_name.get(name) or options.by_kind.get(kind)
        return bag_of_words(given or multinomial(options.laplace))

    def terms(self, kinds: Mapping[Hashable, Kind]) -> tuple[Term, ...]:
        """In the formula's order, for variables of these `kinds`."""
        fixed = self.method.terms(self) if self.structure is None else self.structure
        if fixed is not None:
            return fixed
        joints = {x: label for label, members in self.formula.joints.items() for x in members}
        terms: dict[Hashable, Term] = {}
        spanned: dict[Family, list[Hashable]] = {}
        for name in self.formula.variables:
            family = self.family_of(name, kinds[name])
            if name in joints:
                terms[joints[name]] = Term(joints[name], self.formula.joints[joints[name]], joint())
            elif not family.spans_columns or kinds[name] == "words":
                family = self.settled.get(name, family) if family.needs_earlier_pass else family
                terms[name] = Term(name, (name,), family)
            elif family in spanned:
                spanned[family].append(name)
            else:
                spanned[family], terms[family] = [name], Term(name, (), family)
        taken = set(terms)
        for family, columns in spanned.items():
            names = (family.name, *(f"{family.name} {n}" for n in range(2, len(taken) + 3)))
            taken.add(label := next(name for name in names if name not in taken))
            terms[family] = Term(label, tuple(columns), family)
        return tuple(terms.values())

    def batches(self, kinds: Mapping[Hashable, Kind]) -> list[Batch]:
        if self.structure is None and (fixed := self.method.terms(self)) is not None:
            return batches_of(fixed)
        special = self.options.by_name or self.formula.joints or self.settled
        distinct = set(kinds.values())
        if not special and "words" not in distinct and self.structure is None:
            # A wide matrix is one batch, and listing its terms would take longer than its fit.
            family, *others = {self.options.by_kind[kind] for kind in distinct}
            if not others:
                columns = self.formula.variables
                return [Batch(family, (family.name,) if family.spans_columns else columns, columns)]
        return batches_of(self.terms(kinds))

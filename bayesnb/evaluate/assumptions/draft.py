"""A model as the arguments that would fit it, in a form that remedies can change."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from bayesnb.data.checks.misreads import quoted
from bayesnb.families.base import Family
from bayesnb.families.listed import BY_NAME, as_family
from bayesnb.fitting.options import FAMILY_OPTIONS
from bayesnb.model.model import Model
from bayesnb.model.priors import labelled_prior
from bayesnb.model.spec import Method

Group = tuple[Hashable, ...]

_DENSITY_DEFAULTS = {**FAMILY_OPTIONS, "kernel": "gaussian"}


@dataclass(frozen=True)
class Draft:
    """Each of `terms` is one variable, a joint() of those in `joined`, or else a joint factor.

    `spelling` has each variable as a formula writes it; there is no `response` without a formula.
    `logged` has what is added to each variable whose logs are taken.
    A variable's entry in `families` counts while it is a term of its own.
    """

    method: Method
    response: str | None
    spelling: Mapping[Hashable, str]
    numbers: frozenset[Hashable]
    terms: tuple[Group, ...]
    joined: frozenset[Hashable]
    logged: Mapping[Hashable, float]
    families: Mapping[Hashable, str | Family]
    options: Mapping[str, Any]
    # In a linear model's products, one term's coding depends on which others are there.
    has_products: bool
    has_weights: bool

    @staticmethod
    def of(model: Model) -> Draft:
        formula, options, method = model.spec.formula, model.spec.options, model.spec.method
        names, kinds = formula.variables, model.summary.kinds
        groups = {name: members for members in formula.joints.values() for name in members}
        given = {k: v for k, v in options.settings.items() if v != method.defaults.get(k)}
        families: dict[Hashable, str | Family] = {}
        if "laplace" in options.shared:
            given["laplace"] = options.laplace
        if "family" in method.defaults:
            short = cache(lambda family: _by_name(family, options.laplace))
            for name in names:
                # Only words() has no family by default.
                family = options.by_name.get(name) or options.by_kind.get(kinds[name])
                families[name] = short(family) if family else "multinomial"
        return Draft(
            method,
            formula.response.text if formula.response else None,
            {x: str(formula.term_of(x)) if x in formula.computed else quoted(x) for x in names},
            frozenset(name for name in names if kinds[name] == "number"),
            tuple(dict.fromkeys(groups.get(name, (name,)) for name in names)),
            frozenset(groups),
            {},
            families,
            given,
            bool(formula.origins),
            any(term.weight != 1 for term in model.spec.structure or ()),
        )

    def with_options(self, **options: object) -> Draft:
        return replace(self, options={**self.options, **options})

    def with_families(self, families: Mapping[Hashable, str]) -> Draft:
        return replace(self, families={**self.families, **families})

    def with_terms(self, groups: list[Group]) -> Draft:
        """Each of `groups` takes the place of the first term that it absorbs."""
        group_of = {name: group for group in groups for name in group}
        return replace(self, terms=tuple(dict.fromkeys(group_of.get(x[0], x) for x in self.terms)))

    def only(self, spelling: Mapping[Hashable, str]) -> Draft:
        """Of these variables, so spelt."""
        terms = (tuple(name for name in group if name in spelling) for group in self.terms)
        return replace(self, spelling=spelling, terms=tuple(filter(None, terms)))

    def text(self, group: Group) -> str:
        texts = list(map(self._as_number, group))
        if len(group) == 1:
            return texts[0]
        if group[0] in self.joined:
            return f"joint({', '.join(texts)})"
        return ":".join(map(self._as_factor, group, texts))

    def _as_number(self, name: Hashable) -> str:
        text, shift = self.spelling[name], self.logged.get(name)
        return text if shift is None else f"log({text} + {shift:g})" if shift else f"log({text})"

    def _as_factor(self, name: Hashable, text: str) -> str:
        if name not in self.numbers:
            return text
        return f"I({text} > 0)" if self.families[name] == "bernoulli" else f"factor({text})"

    def arguments(self, renamed: bool = False) -> dict[str, Any]:
        """If `renamed`, the variables are columns whose names are their `spelling`."""
        found = dict(self.options)
        if self.response is not None:
            right = " + ".join(dict.fromkeys(map(self.text, self.terms)))
            found = {"formula": f"{self.response} ~ {right}"} | found
        if not self.families:
            return found
        alone = {x[0]: self.families[x[0]] for x in self.terms if len(x) == 1}
        used = set(alone.values())
        if any(len(x) > 1 and x[0] not in self.joined for x in self.terms):
            used.add("categorical")
        if not any(getattr(as_family(family), "laplace", 0) is None for family in used):
            found.pop("laplace", None)
        named = {
            self.spelling[name] if renamed else name: family
            for name, family in alone.items()
            if family != ("gaussian" if name in self.numbers else "categorical")
        }
        if len(used) == 1 < len(named) and self.numbers >= set(alone) and used != {"categorical"}:
            return found | {"family": used.pop()}
        return found | {"family": named} if named else found


def _by_name(family: Family, laplace: float) -> str | Family:
    """Its name, if that and `laplace` give it back."""
    plain = BY_NAME.get(family.name)
    defaults = _DENSITY_DEFAULTS | {"laplace": laplace}
    return family.name if plain and plain().with_defaults(defaults) == family else family


def row_arguments(model: Model) -> dict[str, Any]:
    """The fit's options that no remedy changes, where they are not the default."""
    options = model.spec.options
    prior: Any = options.prior
    if not isinstance(prior, str):
        prior = dict(labelled_prior(prior, model.classes))
    given = {
        "prior": None if prior == "proportional" else prior,
        "weights": options.weights,
        "subset": options.subset,
        "na_action": None if options.na_action == "pass" else options.na_action,
    }
    return {name: value for name, value in given.items() if value is not None}

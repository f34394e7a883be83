"""What to write, in a formula or a call, when an assumption fails."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from bayesnb.core.errors import show
from bayesnb.data.checks.misreads import quoted
from bayesnb.families.base import Family
from bayesnb.families.categorical import categorical
from bayesnb.fitting.options import Options
from bayesnb.model.model import Model


class Predictor(NamedTuple):
    """`spelling` is what a formula needs for it, or for each member of its joint() term."""

    name: Hashable
    family: Family
    is_number: bool
    spelling: tuple[str, ...]


def describe(model: Model, names: list[Hashable]) -> list[Predictor]:
    design, kinds = model.recipe.design, model.digest.kinds
    families = {name: family for family, part in model.digest.parts.items() for name in part.names}

    def predictor(name: Hashable) -> Predictor:
        family = families[name]
        members = design.joints.get(family.term or "", (name,))
        spelling = tuple(str(x) if x in design.computed else quoted(x) for x in members)
        is_number = kinds[name] == "number" and not isinstance(family, categorical)
        return Predictor(name, family, is_number, spelling)

    return list(map(predictor, names))


def for_dependence(first: Predictor, second: Predictor) -> str:
    """The one term that models both, if there is one."""
    pair = first, second
    if all(x.is_number and x.family.name not in ("bernoulli", "multinomial") for x in pair):
        members = (
            f"log({text})" if x.family.name == "lognormal" else text
            for x in pair
            for text in x.spelling
        )
        return f"joint({', '.join(members)})"
    if any(x.family.term for x in pair):
        return "drop one of them"
    return ":".join(map(_as_factor, pair))


def _as_factor(predictor: Predictor) -> str:
    (text,) = predictor.spelling
    if not predictor.is_number:
        return text
    return f"I({text} > 0)" if predictor.family.name == "bernoulli" else f"cut({text}, 4)"


def for_shape(predictor: Predictor, logs_are_normal: bool, options: Options) -> str:
    """A family that fits better, or what makes room for one."""
    if predictor.family.term:
        if logs_are_normal:
            return "take logs"
        alone = "a term of its own" if options.method == "naive_bayes" else "naive_bayes"
        return f"{alone} with kernel=True"
    # A family that was asked for wins over kernel=True.
    was_named = predictor.name in options.by_name or options.overall == predictor.family
    kernel = _family_option(predictor, "kde") if was_named else "kernel=True"
    return f"{_family_option(predictor, 'lognormal')} or {kernel}" if logs_are_normal else kernel


def _family_option(predictor: Predictor, family: str) -> str:
    return f"family={show({predictor.name: family})}"

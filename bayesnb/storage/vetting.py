"""Checks that what a file decodes to is a model that runs no code and holds together."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from bayesnb.core import limits
from bayesnb.core.errors import DataError, Notes, show_all
from bayesnb.core.levels import Levels
from bayesnb.data.containers import as_table
from bayesnb.families.base import number_option
from bayesnb.families.binned import binned
from bayesnb.formula.caller import foreign_names
from bayesnb.formula.evaluator import learners
from bayesnb.formula.parser import Variable
from bayesnb.model.model import Model
from bayesnb.model.posterior import posteriors
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import Digest


def vetted_model(recipe: Recipe, digest: Digest) -> Model:
    _require(_conforms(recipe, Recipe) and _conforms(digest, Digest), "a field has the wrong type")
    _vet_recipe(recipe)
    _vet_digest(recipe, digest)
    model = Model(recipe, digest, Notes())
    # Whatever the estimates build on first use is built now, so that it fails now.
    posteriors(model, as_table(dict.fromkeys(recipe.design.variables, np.nan)), Notes())
    return model


def _vet_recipe(recipe: Recipe) -> None:
    design, options = recipe.design, recipe.options
    if foreign := foreign_names(recipe.nodes()) or list(design.functions):
        raise DataError(
            f"its terms call {show_all(foreign)}, and only built-in functions are allowed."
        )
    calls = [call for node in recipe.nodes() for call in learners(node)]
    _require(all(len(design.learned.get(str(x), ())) == 2 for x in calls), "a term lacks its state")
    _require(all(design.computed.values()), "a term is empty")
    _require(len(set(design.variables)) == len(design.variables), "a term is there twice")
    shares = [] if isinstance(options.prior, str) else [share for _, share in options.prior]
    for amount in (options.laplace, *shares):
        number_option("a prior or laplace", amount)


def _vet_digest(recipe: Recipe, digest: Digest) -> None:
    n_classes = len(digest.classes)
    limits.enforce(n_classes, limits.CLASSES, "classes", "")
    for counts in (digest.counts, digest.rows):
        _require(counts.shape == (n_classes,) and counts.min() >= 0, "class counts are impossible")
    _require(np.array_equal(digest.counts > 0, digest.rows > 0), "class counts are impossible")
    names = {family: part.names for family, part in digest.parts.items()}
    _require(recipe.plan(digest.kinds) == names, "terms and tables differ")
    for family, part in digest.parts.items():
        _require(part.summary.is_sound(n_classes, len(part.names)), "a summary is impossible")
        if isinstance(family, binned):
            sizes = {len(levels) + 1 for _, levels, _ in part.summary.factors()}
            _require(sizes == {len(family.bins)}, "bins and tables differ")


def _is_sound(levels: Levels) -> bool:
    return len({x for x in levels.labels if x is not None and x == x}) == len(levels) and all(
        isinstance(label, tuple) and len(label) == len(levels.parts)
        for label in (levels.labels if levels.parts else ())
    )


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


@cache
def _field_types(record: Any) -> dict[str, Any]:
    hints = get_type_hints(record)
    return {field.name: hints[field.name] for field in fields(record)}


def _conforms(value: Any, expected: Any) -> bool:
    """Whether `value`, and everything inside it, has the type that its field declares."""
    origin, inner = get_origin(expected) or expected, get_args(expected)
    if expected is Any:
        return True
    if origin in (Union, UnionType):
        return any(_conforms(value, choice) for choice in inner)
    if origin is Literal:
        return isinstance(value, str) and value in inner
    if origin is Hashable:
        return _is_label(value)
    if origin is float:
        return isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**53)
    return isinstance(value, origin) and _members_conform(value, inner)


def _members_conform(value: object, inner: tuple[Any, ...]) -> bool:
    if isinstance(value, tuple):
        kinds = inner[:1] * len(value) if inner[-1] is ... else inner
        return len(kinds) == len(value) and all(map(_conforms, value, kinds))
    if isinstance(value, dict):
        return all(_conforms(k, inner[0]) and _conforms(v, inner[1]) for k, v in value.items())
    # An expression was parsed from its text just now.
    if not is_dataclass(value) or isinstance(value, Variable):
        return True
    record: type = type(value)
    declared = _field_types(record).items()
    typed = all(_conforms(getattr(value, name), kind) for name, kind in declared)
    return typed and (not isinstance(value, Levels) or _is_sound(value))


def _is_label(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_label, value))
    return isinstance(value, Hashable) and not is_dataclass(value)

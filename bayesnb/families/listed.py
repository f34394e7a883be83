"""The families that `family=` knows by name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from bayesnb import families
from bayesnb.core.errors import show, show_all
from bayesnb.families.base import Family

BY_NAME: dict[str, type[Family]] = {
    "bernoulli": families.bernoulli,
    "binned": families.binned,
    "categorical": families.categorical,
    "complement": families.complement,
    "gaussian": families.gaussian,
    "kde": families.kde,
    "lognormal": families.lognormal,
    "multinomial": families.multinomial,
    "poisson": families.poisson,
}
FamilyName: TypeAlias = Literal[
    "bernoulli", "binned", "categorical", "complement", "gaussian", "kde", "lognormal",
    "multinomial", "normal", "poisson",
]  # fmt: skip
# A mapping's values are any text, so that one held in a variable needs no annotation.
FamilyLike: TypeAlias = (
    FamilyName | Family | type[Family] | Mapping[Any, str | Family | type[Family]] | None
)


def as_family(given: object) -> Family:
    if isinstance(given, str):
        given = BY_NAME.get("gaussian" if given == "normal" else given, given)
    if isinstance(given, type) and issubclass(given, Family):
        given = given()
    if not isinstance(given, Family):
        raise ValueError(f"family is one of {show_all(BY_NAME, 20)}; not {show(given)}.")
    return given

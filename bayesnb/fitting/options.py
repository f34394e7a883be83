"""A call's options, checked and in plain form."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from bayesnb import families
from bayesnb.core.errors import show, show_all
from bayesnb.data.columns import Kind
from bayesnb.families.base import FAMILIES, Family, number_option
from bayesnb.model.priors import Prior, read_prior

DEFAULTS: dict[str, Any] = {
    "prior": None,
    "kernel": False,
    "laplace": 0,
    "bw": "nrd0",
    "adjust": 1,
    "family": None,
    "weights": None,
    "subset": None,
    "na_action": "pass",
}
METHODS = ("naive_bayes", "lda", "qda")
_DISCRIMINANT_OPTIONS = ("prior", "weights", "subset", "na_action")
_NA_ACTIONS = ("pass", "omit", "fail")
_OTHER_SPELLINGS = {
    "fL": "laplace",
    "alpha": "laplace",
    "usekernel": "kernel=True",
    "usepoisson": "family={'column': 'poisson'}",
    "priors": "prior",
    "class_prior": "prior",
    "sample_weight": "weights",
    "na.action": "na_action",
    "var_smoothing": "family=families.gaussian(var_smoothing=...)",
    "CV": "cross_validate(..., folds='loo')",
}


@dataclass(frozen=True)
class Options:
    """`overall` is a family given alone. Weights and subsets given as arrays are not here."""

    method: str
    prior: Prior
    laplace: float
    by_kind: dict[Kind, Family]
    overall: Family | None
    by_name: dict[Hashable, Family]
    weights: Hashable | None
    subset: str | None
    na_action: str

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"method is one of {show_all(METHODS)}; not {show(self.method)}.")
        if self.na_action not in _NA_ACTIONS:
            raise ValueError(
                f"na_action is one of {show_all(_NA_ACTIONS)}; not {show(self.na_action)}."
            )


def read_options(method: str, given: Mapping[str, Any]) -> Options:
    allowed = DEFAULTS if method == "naive_bayes" else _DISCRIMINANT_OPTIONS
    for name in given:
        if name not in allowed:
            close = difflib.get_close_matches(name, allowed, n=1)
            ours = _OTHER_SPELLINGS.get(name, close[0] if close else None)
            advice = f"Write {ours}." if ours else f"It takes {', '.join(allowed)}."
            raise TypeError(f"{method}() has no argument {name!r}. {advice}")
    values = {**DEFAULTS, **given}
    kernel, family, weights, subset = (values[x] for x in ("kernel", "family", "weights", "subset"))
    if not isinstance(kernel, bool | np.bool_ | str):
        raise TypeError(f"kernel is True, False or a kernel's name; not {show(kernel)}.")
    laplace = number_option("laplace", values["laplace"])
    # kde checks these too, but only plain values can be the key of a cache.
    bw, adjust = values["bw"], values["adjust"]
    bw = bw if isinstance(bw, str) else number_option("bw", bw, positive=True)
    adjust = number_option("adjust", adjust, positive=True)
    shared, numbers, factors = _default_families(kernel, laplace, bw, adjust)
    by_kind: dict[Kind, Family] = {"number": numbers, "factor": factors, "flag": factors}
    by_name, overall = {}, None
    if isinstance(family, Mapping):
        by_name = {name: _family(one).with_defaults(shared) for name, one in family.items()}
    elif family is not None:
        overall = _family(family).with_defaults(shared)
        by_kind.update(dict.fromkeys(overall.kinds, overall))
    return Options(
        method,
        read_prior(values["prior"]),
        laplace,
        by_kind,
        overall,
        by_name,
        weights if isinstance(weights, str | int) else None,
        subset if isinstance(subset, str) else None,
        values["na_action"],
    )


@lru_cache(maxsize=64)
def _default_families(
    kernel: bool | str, laplace: float, bw: str | float, adjust: float
) -> tuple[Mapping[str, object], Family, Family]:
    """The options that any family may inherit, and the families of numbers and of factors."""
    density = families.kde(kernel if isinstance(kernel, str) else "gaussian", bw, adjust)
    shared = {"laplace": laplace, "kernel": density.kernel, "bw": bw, "adjust": adjust}
    return shared, density if kernel else families.gaussian(), families.categorical(laplace)


def _family(given: object) -> Family:
    if isinstance(given, Family):
        return given
    name = given.__name__ if isinstance(given, type) else "gaussian" if given == "normal" else given
    if name not in families.__all__:
        raise ValueError(f"family is one of {show_all(families.__all__, 20)}; not {show(given)}.")
    return FAMILIES[str(name)]()


def call_text(method: str, formula: str | None, given: Mapping[str, Any]) -> str:
    """The call as it would be typed, with its data and arrays left as names."""
    arguments = ["x, y" if formula is None else f"{' '.join(formula.split())!r}, data"]
    for name, value in given.items():
        default = DEFAULTS[name]
        if type(value) is not type(default) or value != default:
            is_rows = name in ("weights", "subset") and not isinstance(value, str)
            text = name if is_rows else show(_plain(value))
            arguments.append(f"{name}={text}")
    return f"{method}({', '.join(arguments)})"


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.tolist() if isinstance(value, np.ndarray) else value

"""A call's options, checked and in plain form."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from bayesnb import families
from bayesnb.core.errors import show, show_all
from bayesnb.data.columns import Kind
from bayesnb.families.base import Family, number_option
from bayesnb.families.listed import as_family
from bayesnb.model.priors import read_prior
from bayesnb.model.spec import Method, Options

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Every method takes these.
ROW_OPTIONS: dict[str, object] = {
    "prior": None,
    "weights": None,
    "subset": None,
    "na_action": "pass",
}
FAMILY_OPTIONS: dict[str, object] = {
    "kernel": False,
    "laplace": 0,
    "bw": "nrd0",
    "adjust": 1,
    "family": None,
}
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
    "CV": "cross_validate(..., folds='loo'), or for MASS's numbers r.lda(..., CV=True)",
    "lambda": "lambda_",
}


def refuse_unknown(function: str, given: Iterable[str], allowed: Collection[str]) -> None:
    for name in given:
        if name not in allowed:
            close = difflib.get_close_matches(name, allowed, n=1)
            ours = _OTHER_SPELLINGS.get(name, close[0] if close else None)
            advice = f"Write {ours}." if ours else f"It takes {', '.join(allowed)}."
            raise TypeError(f"{function}() has no argument {name!r}. {advice}")


def naming_our_spellings(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Answer an unknown keyword with our spelling; ``**others`` would hide it from mypy."""
    allowed = dict.fromkeys(inspect.signature(function).parameters)

    @wraps(function)
    def checked(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        refuse_unknown(function.__name__, keywords, allowed)
        return function(*args, **keywords)

    return checked


def either(formula: object, data: object, x: object, y: object) -> tuple[object, object]:
    """The first two arguments of a fit, which may be named as `x` and `y`."""
    if not ((x is None or formula is None) and (y is None or data is None)):
        raise TypeError("Give formula and data, or x and y; not both.")
    return formula if x is None else x, data if y is None else y


def changed_options(method: Method, given: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that the caller left at their defaults, which need no checks."""
    defaults = {**method.defaults, **ROW_OPTIONS}
    return {name: x for name, x in given.items() if x is not defaults.get(name, defaults)}


def read_options(method: Method, given: Mapping[str, Any]) -> Options:
    return _checked(method, given) if given else _default_options(method)


@cache
def _default_options(method: Method) -> Options:
    return _checked(method, {})


def _checked(method: Method, given: Mapping[str, Any]) -> Options:
    allowed = {**method.defaults, **ROW_OPTIONS}
    refuse_unknown(method.name, given, allowed)
    values = {**FAMILY_OPTIONS, **allowed, **given}
    if values["na_action"] not in _NA_ACTIONS:
        raise ValueError(
            f"na_action is one of {show_all(_NA_ACTIONS)}; not {show(values['na_action'])}."
        )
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
    if method.numbers:
        by_kind["number"] = method.numbers.with_defaults(shared)
    by_name, overall = {}, None
    if isinstance(family, Mapping):
        by_name = {name: as_family(one).with_defaults(shared) for name, one in family.items()}
    elif family is not None:
        overall = as_family(family).with_defaults(shared)
        by_kind.update(dict.fromkeys(overall.kinds, overall))
    arrays = tuple(name for name in ("weights", "subset") if _is_array(name, values[name]))
    return Options(
        read_prior(values["prior"]),
        laplace,
        by_kind,
        overall,
        by_name,
        None if "weights" in arrays else weights,
        None if "subset" in arrays else subset,
        values["na_action"],
        arrays,
        {name: x for name, x in shared.items() if values[name] != allowed.get(name, values[name])},
        method.settings(values),
    )


@lru_cache(maxsize=64)
def _default_families(
    kernel: Any, laplace: float, bw: Any, adjust: float
) -> tuple[Mapping[str, object], Family, Family]:
    """The options that any family may inherit, and the families of numbers and of factors."""
    density = families.kde("gaussian" if kernel in (True, False) else kernel, bw, adjust)
    shared = {"laplace": laplace, "kernel": density.kernel, "bw": bw, "adjust": adjust}
    return shared, density if kernel else families.gaussian(), families.categorical(laplace)


def call_text(
    function: str, formula: object, given: Mapping[str, Any], defaults: Mapping[str, object]
) -> str:
    """The call as it would be typed, with its data and arrays left as names."""
    arguments = [f"{' '.join(formula.split())!r}, data" if isinstance(formula, str) else "x, y"]
    for name, value in given.items():
        default = defaults.get(name, ROW_OPTIONS.get(name))
        if type(value) is not type(default) or value != default:
            arguments.append(f"{name}={name if _is_array(name, value) else show(_plain(value))}")
    return f"{function}({', '.join(arguments)})"


def _is_array(name: str, value: object) -> bool:
    named = {"weights": (str, int), "subset": (str,)}
    return name in named and not (value is None or isinstance(value, named[name]))


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.tolist() if isinstance(value, np.ndarray) else value

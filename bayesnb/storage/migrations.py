"""Older documents brought up to date, JSON to JSON, without building a model."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError, show
from bayesnb.formula.version_1 import upgraded
from bayesnb.storage.schema import FORMAT_VERSION

_RESULTS = {
    "NaiveBayesFit": ("naive_bayes", "naive_bayes"),
    "E1071Fit": ("e1071", "naive_bayes"),
    "KlaRFit": ("klaR", "naive_bayes"),
    "LdaFit": ("lda", "lda"),
    "QdaFit": ("qda", "qda"),
}


def check_version(version: object) -> None:
    if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
        newer = type(version) is int and version > FORMAT_VERSION
        advice = "a newer bayesnb wrote it, so upgrade" if newer else "no release wrote that"
        raise DataError(f"its format_version is {show(version)}; {advice}.")


def up_to_date(document: Any, version: int) -> Any:
    check_version(version)
    for older in range(version, FORMAT_VERSION):
        document = _STEPS[older](document)
    return document


def _from_1(old: Any) -> Any:
    """Version 1 kept one summary for all the variables of a family, under its classes' names."""
    recipe, digest = old["recipe"]["Recipe"], old["digest"]["Digest"]
    design, options = recipe["design"]["Design"], recipe["options"]["Options"]
    result, method = _RESULTS[old["result"]]
    if method != options["method"]:
        raise ValueError("its result and its method differ")
    kinds = {_key(name): kind for name, kind in _pairs(digest["kinds"])}
    by_kind = {kind: _family(x) for kind, x in _pairs(options["by_kind"])}
    by_name = [[name, _family(x)] for name, x in _pairs(options["by_name"])]
    named = {_key(name): family for name, family in by_name}
    settled = [
        [name, named.get(_key(name), by_kind["number"]) | {"bins": _edges(inner)}]
        for name, inner in _pairs(design["edges"])
    ]
    counts, response = _array(digest["counts"]), design["response"]
    functions, taught = design["functions"]["mapping"][0], dict(_pairs(design["learned"]))
    learned: dict[str, Any] = {}

    def respelt(text: str) -> str:
        variable, states = upgraded(text, taught, functions)
        learned.update(states)
        return variable.text

    expressions = {
        "response": response and respelt(response["expression"][0]),
        "computed": [
            [name, [respelt(x["expression"][0]) for x in members]]
            for name, members in _pairs(design["computed"])
        ],
    }
    return {
        "result": result,
        "call": recipe["call"],
        "classes": _levels(digest["classes"]),
        "counts": counts,
        "priors": None,
        "offsets": [0.0] * len(counts),
        "formula": {
            **expressions,
            "response_name": design["response_name"],
            "variables": design["variables"],
            "joints": _pairs(design["joints"]),
            "learned": list(map(list, learned.items())),
            "functions": functions,
            "origins": [],
        },
        "kinds": [kinds[_key(name)] for name in design["variables"]],
        "terms": _terms(digest["parts"], design["variables"]),
        "training": {
            "options": {
                **{x: options[x] for x in ("prior", "laplace", "weights", "na_action")},
                "subset": options["subset"] and respelt(options["subset"]),
                "by_kind": by_kind,
                "overall": options["overall"] and _family(options["overall"]),
                "by_name": by_name,
                "arrays": [x for x in ("weights", "subset") if f", {x}={x}" in recipe["call"]],
                "shared": {},
                "settings": {},
            },
            "settled": settled,
            "terms_are_fixed": False,
            "rows": _array(digest["rows"]),
            "unlabelled": digest["unlabelled"],
            "incomplete": digest["incomplete"],
        },
    }


def _key(label: Any) -> str:
    return json.dumps(label)


def _pairs(mapping: Any) -> list[Any]:
    return [list(pair) for pair in zip(*mapping["mapping"], strict=True)]


def _edges(inner: list[float]) -> list[Any]:
    return [{"float": ["-inf"]}, *inner, {"float": ["inf"]}]


def _array(written: Any) -> Any:
    (length, *inner), values = written["array"]
    size = math.prod(inner)
    # An empty array could claim sides so long that its empty lists fill the memory.
    claimed = math.prod(max(side, 1) for side in (length, *inner))
    if length * size != len(values) or claimed > max(len(values), limits.JOINT_LEVELS):
        raise ValueError("an array has an impossible shape")
    if not inner:
        return values
    rows = [values[i * size : (i + 1) * size] for i in range(length)]
    return [_array({"array": [inner, row]}) for row in rows]


def _columns(written: Any) -> list[list[float]]:
    return [list(column) for column in zip(*_array(written), strict=True)]


def _levels(written: Any) -> Any:
    return written and written["Levels"] | {"parts": list(map(_levels, written["Levels"]["parts"]))}


def _family(written: Any) -> Any:
    ((tag, options),) = written.items()
    if tag == "joint":
        unregularised = {"gamma": 0.0, "lambda_": 0.0, "tol": 1e-4, "mle": False}
        options = {"pooled": options["pooled"], **unregularised}
    return {"type": tag, **options}


def _terms(parts: Any, variables: list[Any]) -> list[Any]:
    terms = []
    for written, part in _pairs(parts):
        family, names = _family(written), part["Part"]["names"]
        ((tag, summary),) = part["Part"]["summary"].items()
        if family["type"] == "joint":
            found = [(written["joint"]["label"], names, _scatter(summary))]
        elif family["type"] == "multinomial":
            sums = {key: _columns(field) for key, field in summary.items()}
            found = [(None, names, {"type": "sums", **sums})]
        else:
            each = zip(names, _split(tag, summary, family["type"] == "own"), strict=True)
            found = [(name, [name], own) for name, own in each]
        shared = {"given": [], "weight": 1.0, "limit": None, "family": family}
        terms += [{"name": a, "columns": b, **shared, "summary": c} for a, b, c in found]
    places = {_key(name): place for place, name in enumerate(variables)}
    terms.sort(key=lambda term: places[_key(term["columns"][0])])
    spanning = [term for term in terms if term["family"]["type"] == "multinomial"]
    taken = {_key(term["name"]) for term in terms} if spanning else set()
    names = ("multinomial", *(f"multinomial {n}" for n in range(2, len(terms) + 2)))
    for term, name in zip(spanning, (x for x in names if _key(x) not in taken), strict=False):
        term["name"] = name
    return terms


def _scatter(old: Any) -> Any:
    arrays = {key: _array(old[key]) for key in ("seen", "count", "mean", "products")}
    levels = list(map(_levels, old["levels"]))
    return {"type": "scatter", "levels": levels, "pooled": old["pooled"], **arrays}


def _one_by_one(old: Any) -> Iterator[Any]:
    for values in zip(*map(_columns, old.values()), strict=True):
        yield {key: [value] for key, value in zip(old, values, strict=True)}


def _split(tag: str, old: Any, is_own: bool) -> Iterator[Any]:
    """Each column's own summary."""
    if tag == "Tally":
        for levels, counts in zip(old["levels"], old["counts"], strict=True):
            yield {"type": "tally", "levels": [_levels(levels)], "counts": [_array(counts)]}
    elif tag == "Samples":
        pairs = zip(_one_by_one(old["moments"]["Moments"]), old["columns"], strict=True)
        for moments, samples in pairs:
            yield {"type": "samples", "moments": moments, "columns": [list(map(_sample, samples))]}
    elif tag == "Sums" and is_own:
        yield from map(_as_moments, _one_by_one(old))
    else:
        new_tag = {"Moments": "moments", "Sums": "sums"}[tag]
        yield from ({"type": new_tag, **column} for column in _one_by_one(old))


def _sample(old: Any) -> Any:
    points = {key: x and _array(x) for key, x in old["Sample"]["points"]["Points"].items()}
    return {"points": points, "bandwidth": old["Sample"]["bandwidth"], "resolution": 0.0}


def _as_moments(sums: Any) -> Any:
    """A user's family now takes moments. One that made do with totals has no use for a spread."""
    (counts,), (totals,) = sums["count"], sums["total"]
    means = [total / (count or 1) for count, total in zip(counts, totals, strict=True)]
    return {"type": "moments", "count": [counts], "mean": [means], "squares": [[0.0] * len(means)]}


_STEPS: dict[int, Callable[[Any], Any]] = {1: _from_1}

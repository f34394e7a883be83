"""The models in a pickle file, as documents. Release 0.1.0's become documents of version 1."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesnb.core.errors import DataError
from bayesnb.storage.inert import Inert, read_inert, revived
from bayesnb.storage.own_code import OwnCode
from bayesnb.storage.values import write_value

_OLD_RESULTS = ("NaiveBayesFit", "E1071Fit", "KlaRFit", "LdaFit", "QdaFit")


def read_pickle(content: bytes, own: OwnCode, to_fit: Callable[[Any, int], Any]) -> Any:
    """`to_fit` of a document and its version: of the pickle's one, or each in a list or dict."""
    fits = []

    def opened(value: Any) -> Any:
        if isinstance(value, dict):
            return {revived(key, own): opened(x) for key, x in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(opened, value))
        if not isinstance(value, Inert) or value.package != "bayesnb":
            return revived(value, own)
        if value.name == "Tuning":
            return opened(value.state["best"])
        fits.append(to_fit(*_document(value, own)))
        return fits[-1]

    pickled = read_inert(content)
    is_foreign = isinstance(pickled, Inert) and pickled.package != "bayesnb"
    result = None if is_foreign else opened(pickled)
    if not fits:
        raise DataError("it is a pickle, but not of a bayesnb model.")
    return result


def _document(fit: Inert, own: OwnCode) -> tuple[Any, int]:
    if fit.name == "_unpickle":
        version, document, _, _, objects = fit.arguments
        own.objects = revived(objects, own)
        return document, version
    if fit.name not in _OLD_RESULTS:
        raise DataError(f"it is a pickle of a {fit.name}, which is not a model.")
    recipe, digest = (_written(x, own) for x in fit.state["_model"].arguments[:2])
    return {"result": fit.name, "recipe": recipe, "digest": digest}, 1


def _written(value: Any, own: OwnCode, is_family: bool = False) -> Any:
    """As version 1 wrote it. `is_family` marks the places where a user's own family may be."""
    if isinstance(value, tuple):
        return [_written(member, own) for member in value]
    if isinstance(value, dict):
        return _mapping(value, own, False, is_family)
    if isinstance(value, Inert) and value.package == "bayesnb":
        if value.name == "Variable":
            return {"expression": [value.state["text"]]}
        # What a record had cached is private.
        fields = {key: x for key, x in (value.state or {}).items() if not key.startswith("_")}
        return {value.name: {key: _field(key, x, own) for key, x in fields.items()}}
    if isinstance(value, Inert) and is_family:
        options = {key: _written(x, own) for key, x in (value.state or {}).items()}
        return {"own": {"name": value.name, "options": options}}
    plain = revived(value, own)
    if isinstance(plain, np.ndarray):
        return {"array": [list(plain.shape), plain.ravel().tolist()]}
    return write_value(plain, own)


def _field(key: str, value: Any, own: OwnCode) -> Any:
    if key == "functions":
        return {"mapping": [list(value), [None] * len(value)]}
    if key == "parts" and isinstance(value, dict):
        return _mapping(value, own, True, False)
    return _written(value, own, key in ("by_kind", "by_name", "overall"))


def _mapping(value: dict[Any, Any], own: OwnCode, of_families: bool, to_families: bool) -> Any:
    keys = [_written(key, own, of_families) for key in value]
    return {"mapping": [keys, [_written(x, own, to_families) for x in value.values()]]}

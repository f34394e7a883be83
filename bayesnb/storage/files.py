"""Writing and reading model files."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError, show
from bayesnb.model.model import Model
from bayesnb.storage.document import write_document
from bayesnb.storage.migrations import check_version
from bayesnb.storage.own_code import OwnCode
from bayesnb.storage.pickles import read_pickle
from bayesnb.storage.schema import FORMAT_VERSION

_TOO_LARGE = "Use pickle for a model of that size."
# Protocols from 2 on; and how 0 and 1 begin an object, a dict, a list or a tuple.
_PICKLE_STARTS = (b"\x80", b"ccopy_reg\n", b"cbayesnb\n", b"(", b"}q", b"]q")


def write_model(model: Model, result: str, path: str | os.PathLike[str]) -> None:
    """`result` is the tag of the class that shows the model to its user."""
    own = OwnCode()
    body = _canonical(write_document(model, result, own))
    for value in own.objects:
        kind = type(value).__name__
        raise DataError(f"A model file cannot hold {show(value)}, a {kind}. Use pickle.")
    head = {"format": "bayesnb", "format_version": FORMAT_VERSION, "sha256": _checksum(body)}
    text = f'{json.dumps(head)[:-1]},\n"model": {body}}}\n'
    limits.enforce(len(text), limits.MODEL_FILE_BYTES, "bytes in the model file", _TOO_LARGE)
    _replace(Path(path).expanduser().resolve(), text)


def _is_special(path: Path) -> bool:
    """A pipe or device may never end when read, and would be destroyed by a rename over it."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _replace(target: Path, text: str) -> None:
    """Readers see the old file or the whole new one, never a part."""
    if _is_special(target):
        raise DataError(f"Cannot save to {target}: it is not a regular file. Name a file.")
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("x", encoding="ascii") as file:
            if target.is_file():
                shutil.copymode(target, partial)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror or str(error), str(target)) from error
    finally:
        partial.unlink(missing_ok=True)


def read_file(path: str | os.PathLike[str], own: OwnCode, to_fit: Callable[[Any, int], Any]) -> Any:
    """`to_fit` of the file's document and its version."""
    source = Path(path).expanduser()
    try:
        if _is_special(source):
            raise DataError("it is not a regular file.")
        limits.enforce(source.stat().st_size, limits.MODEL_FILE_BYTES, "bytes", _TOO_LARGE)
        content = source.read_bytes()
        if content.startswith(_PICKLE_STARTS):
            return read_pickle(content, own, to_fit)
        return to_fit(*_document(content))
    except OSError:
        raise
    except DataError as error:
        raise DataError(f"Cannot load {source}: {error}") from None
    except Exception as error:
        # A file can be wrong anywhere, and whatever that breaks has the one cause.
        cause = f"{type(error).__name__}: {error}"[:200]
        raise DataError(f"Cannot load {source}: its model is not valid ({cause}).") from error


def _document(content: bytes) -> tuple[Any, int]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise DataError(f"it is cut short or is not JSON ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != "bayesnb":
        raise DataError("it is not a bayesnb model file.")
    check_version(document.get("format_version"))
    if document.get("sha256") != _checksum(_canonical(document.get("model"))):
        raise DataError("it was edited or damaged after it was saved, so its checksum is wrong.")
    return document["model"], document["format_version"]


def _canonical(content: Any) -> str:
    """Text that depends on the content alone, so that reformatting a file does it no harm."""
    return json.dumps(content, sort_keys=True, separators=(",", ":"), allow_nan=False)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

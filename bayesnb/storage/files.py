"""Writing and reading model files."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import uuid
from pathlib import Path
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.formula.caller import foreign_names
from bayesnb.model.model import Model
from bayesnb.storage.codec import decode, encode
from bayesnb.storage.vetting import vetted_model

FORMAT_VERSION = 1
_TOO_LARGE = "Use pickle for a model of that size."


def write_model(model: Model, result: str, path: str | os.PathLike[str]) -> None:
    """`result` names the class that shows the model to its user."""
    if foreign := foreign_names(model.recipe.nodes()):
        raise DataError(
            f"The model calls {show_all(foreign)}, and a model file holds no code. Use pickle, "
            "or compute that column before the fit."
        )
    content = {"result": result, "recipe": encode(model.recipe), "digest": encode(model.digest)}
    body = _canonical(content)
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


def read_model(path: str | os.PathLike[str]) -> tuple[Model, str]:
    """The model, and the name of the class that showed it."""
    source = Path(path).expanduser()
    try:
        if _is_special(source):
            raise DataError("it is not a regular file.")
        limits.enforce(source.stat().st_size, limits.MODEL_FILE_BYTES, "bytes", _TOO_LARGE)
        content = _content(source)
        model = vetted_model(decode(content["recipe"]), decode(content["digest"]))
        return model, str(content["result"])
    except OSError:
        raise
    except DataError as error:
        raise DataError(f"Cannot load {source}: {error}") from None
    except Exception as error:
        # A file can be wrong anywhere, and whatever that breaks has the one cause.
        cause = f"{type(error).__name__}: {error}"[:200]
        raise DataError(f"Cannot load {source}: its model is not valid ({cause}).") from error


def _content(source: Path) -> Any:
    try:
        document = json.loads(source.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DataError(f"it is cut short or is not JSON ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != "bayesnb":
        raise DataError("it is not a bayesnb model file.")
    if (version := document.get("format_version")) != FORMAT_VERSION:
        newer = isinstance(version, int) and version > FORMAT_VERSION
        advice = "a newer bayesnb wrote it, so upgrade" if newer else "no release wrote that"
        raise DataError(f"its format_version is {show(version)}; {advice}.")
    if document.get("sha256") != _checksum(_canonical(document.get("model"))):
        raise DataError("it was edited or damaged after it was saved, so its checksum is wrong.")
    return document["model"]


def _canonical(content: Any) -> str:
    """Text that depends on the content alone, so that reformatting a file does it no harm."""
    return json.dumps(content, sort_keys=True, separators=(",", ":"), allow_nan=False)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

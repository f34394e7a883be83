"""What the schema is written in. Each codec writes a value as JSON, and checks it on reading."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from bayesnb.storage.own_code import OwnCode
from bayesnb.storage.values import read_value, write_value


class Codec(Protocol):
    def write(self, value: Any, own: OwnCode, /) -> Any: ...

    def read(self, written: Any, own: OwnCode, /) -> Any: ...


class Pair(NamedTuple):
    """A codec made of two functions."""

    write: Callable[[Any, OwnCode], Any]
    read: Callable[[Any, OwnCode], Any]


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def checked(holds: Callable[[Any], object], problem: str) -> Codec:
    """Any plain value that passes a check."""

    def read(written: Any, own: OwnCode) -> Any:
        require(holds(value := read_value(written, own)), problem)
        return value

    return Pair(write_value, read)


def one_of(*choices: str) -> Codec:
    return checked(choices.__contains__, f"a value is none of {choices}")


def optional(codec: Codec) -> Codec:
    return Pair(
        lambda value, own: None if value is None else codec.write(value, own),
        lambda written, own: None if written is None else codec.read(written, own),
    )


def list_of(codec: Codec) -> Codec:
    """A tuple."""

    def read(written: Any, own: OwnCode) -> tuple[Any, ...]:
        require(type(written) is list, "a list is something else")
        return tuple([codec.read(member, own) for member in written])

    return Pair(lambda value, own: [codec.write(member, own) for member in value], read)


def lone(codec: Codec) -> Codec:
    """A tuple of one, as its member."""
    return Pair(
        lambda value, own: codec.write(value[0], own),
        lambda written, own: (codec.read(written, own),),
    )


def pairs_of(keys: Codec, values: Codec) -> Codec:
    """A dict whose keys need not be text, as a list of [key, value]."""
    return Pair(
        lambda value, own: [[keys.write(k, own), values.write(v, own)] for k, v in value.items()],
        lambda written, own: {keys.read(k, own): values.read(v, own) for k, v in written},
    )


def object_of(values: Codec) -> Codec:
    """A dict whose keys are text."""
    return Pair(
        lambda value, own: {key: values.write(x, own) for key, x in value.items()},
        lambda written, own: {key: values.read(x, own) for key, x in written.items()},
    )


def array(dimensions: int, transposed: bool = False) -> Codec:
    """Finite floats, as nested lists."""

    def read(written: Any, own: OwnCode) -> Any:
        found = np.array(written)
        if found.ndim != dimensions and not found.size:
            found = found.reshape(found.shape + (0,) * (dimensions - found.ndim))
        require(found.ndim == dimensions and found.dtype.kind in "fi", "an array is misshapen")
        return np.ascontiguousarray(found.T if transposed else found, np.float64)

    return Pair(lambda value, own: (value.T if transposed else value).tolist(), read)


class Record:
    """An instance of `kind`, as an object with exactly these keys.

    A key holds the attribute of the same name, unless it is given as `(attribute, codec)`. That
    is how a field is renamed without a change to the format.
    """

    def __init__(self, kind: Any, /, **keys: Codec | tuple[str, Codec]) -> None:
        self.kind = kind
        self.keys: dict[str, tuple[str, Any]] = {
            key: entry if type(entry) is tuple else (key, entry) for key, entry in keys.items()
        }

    def write(self, value: Any, own: OwnCode, /) -> dict[str, Any]:
        return {key: x.write(getattr(value, name), own) for key, (name, x) in self.keys.items()}

    def read(self, written: Any, own: OwnCode, /) -> Any:
        require(len(written) == len(self.keys), "an object has the wrong keys")
        fields = {name: x.read(written[key], own) for key, (name, x) in self.keys.items()}
        return self.kind(**fields)


class Choice:
    """One of several records, with the key "type" to say which."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self.records = records
        self.tags = {record.kind: tag for tag, record in records.items()}

    def write(self, value: Any, own: OwnCode, /) -> dict[str, Any]:
        tag = self.tags[type(value)]
        return {"type": tag, **self.records[tag].write(value, own)}

    def read(self, written: Any, own: OwnCode, /) -> Any:
        fields = dict(written)
        return self.records[fields.pop("type")].read(fields, own)


def _is_number(value: Any) -> bool:
    return (type(value) is float and value == value) or (type(value) is int and abs(value) < 2**53)


# Numbers, text, labels, and tuples and dicts of those.
VALUE: Codec = Pair(write_value, read_value)
LABEL = checked(lambda x: hash(x) is not None, "a label cannot be hashed")
TEXT = checked(lambda x: type(x) is str, "text is something else")
FLAG = checked(lambda x: type(x) is bool, "a flag is neither true nor false")
NUMBER = checked(_is_number, "a number is something else")
AMOUNT = checked(lambda x: _is_number(x) and 0 <= x < np.inf, "an amount is impossible")
COUNT = checked(lambda x: type(x) is int and x >= 0, "a count is impossible")
VECTOR, MATRIX = array(1), array(2)
# Classes by columns in memory; in the file, a list of the classes' values for each column.
BY_COLUMN = array(2, transposed=True)

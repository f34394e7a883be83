"""What keeps results from being changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import Any, NoReturn, TypeVar

from bayesnb.core.errors import show, show_all

Value = TypeVar("Value")

_SHOWN = 10


class Immutable:
    """Base of every result: state is private, and properties hand out copies of it."""

    def __init__(self, **state: Any) -> None:
        self.__dict__.update(state)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable: {name} cannot be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)


class ReadOnlyMapping(Mapping[Any, Value]):
    """A mapping that builds each value afresh when it is asked for."""

    def __init__(self, keys: Mapping[Any, object], build: Callable[[Any], Value]) -> None:
        self._keys, self._build = keys, build

    def __getitem__(self, key: Hashable) -> Value:
        if key not in self._keys:
            raise KeyError(f"{show(key)} is not one of {show_all(self._keys)}")
        return self._build(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __repr__(self) -> str:
        values = {show(key): repr(self[key]) for key in islice(self, _SHOWN)}
        rest = [f"... and {len(self) - _SHOWN:,} more"] if len(self) > _SHOWN else []
        if any("\n" in value for value in values.values()):
            return "\n\n".join([f"{key}:\n{value}" for key, value in values.items()] + rest)
        return "{" + ",\n ".join([f"{key}: {value}" for key, value in values.items()] + rest) + "}"

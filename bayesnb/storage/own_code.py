"""The user's own functions and classes, which a model names but a file never holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.families.base import Family


@dataclass
class OwnCode:
    """Writing collects it, and reading draws on it. A pickle carries it beside the document.

    `functions` also has the classes of labels. `objects` are values that JSON cannot hold.
    """

    functions: dict[str, Any] = field(default_factory=dict)
    families: dict[str, type[Family]] = field(default_factory=dict)
    objects: list[object] = field(default_factory=list)

    @classmethod
    def supplied(
        cls,
        functions: Mapping[str, Callable[..., Any]] | None,
        families: Iterable[type[Family] | Family],
    ) -> OwnCode:
        functions = {} if functions is None else functions
        if not isinstance(functions, Mapping) or not all(map(callable, functions.values())):
            raise TypeError("functions maps names to functions, as in functions={'half': half}.")
        given = list(families) if isinstance(families, Iterable) else [families]
        classes = [x if isinstance(x, type) else type(x) for x in given]
        if not all(issubclass(x, Family) for x in classes):
            raise TypeError("families lists your own classes, as in families=[exponential].")
        own = cls(dict(functions))
        for kind in classes:
            own.add_family(kind)
        return own

    def add_family(self, kind: type[Family]) -> str:
        if self.families.setdefault(kind.__name__, kind) is not kind:
            raise DataError(f"Two of your families are called {show(kind.__name__)}. Rename one.")
        return kind.__name__

    def family(self, name: str) -> type[Family]:
        if name not in self.families:
            raise DataError(
                f"it uses your own family {show(name)}, and a file holds no code. Supply the "
                f"class: load(path, families=[{name}])."
            )
        return self.families[name]

    def named(self, names: list[str]) -> dict[str, Any]:
        if absent := [name for name in names if name not in self.functions]:
            entries = ", ".join(f"{name!r}: {name}" for name in names)
            raise DataError(
                f"it uses your own {show_all(absent)}, and a file holds no code. Supply that: "
                f"load(path, functions={{{entries}}})."
            )
        return {name: self.functions[name] for name in names}

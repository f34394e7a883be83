"""R's named lists, which many of its functions return."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any, NoReturn

from bayesnb.core.errors import show_all
from bayesnb.core.immutable import ReadOnlyMapping
from bayesnb.display import html


class NamedList(ReadOnlyMapping[Any]):
    """Frames and Series by name. Used as if it were its `usual` part, it says to take that."""

    def __init__(self, parts: Mapping[str, Any], usual: str) -> None:
        super().__init__(parts, partial(_copy_of, parts))
        self._usual = usual

    def refuse_as_column(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            f"This result is a list of {show_all(self)}, as in R. Take a part of it first: R's "
            f"result${self._usual} is result[{self._usual!r}]."
        )

    def __getitem__(self, key: Hashable) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self.refuse_as_column()

    def __eq__(self, other: object) -> bool:
        return self is other if not hasattr(other, "shape") else self.refuse_as_column()

    __array__ = refuse_as_column
    # pandas leaves ``series == result`` to the side with the higher priority.
    __pandas_priority__ = 5000

    def _repr_html_(self) -> str:
        tables = (html.table(part, name) for name, part in self.items())
        return html.card("Result", html.side_by_side(tables))


def _copy_of(parts: Mapping[str, Any], name: str) -> Any:
    return parts[name].copy()

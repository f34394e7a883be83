"""The inside of a term, as a small tree of columns, constants and calls."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    name: str

    def __str__(self) -> str:
        return f"Q({self.name!r})"


@dataclass(frozen=True)
class Constant:
    value: float | bool | str | None

    def __str__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Call:
    """A function or operator applied. Its text names what it learns, in saved models too."""

    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[tuple[str, Node], ...] = ()

    def __str__(self) -> str:
        named = [f"{name}={node}" for name, node in self.keywords]
        return f"{self.function}({', '.join([*map(str, self.arguments), *named])})"

    def argument(self, position: int, name: str) -> Node | None:
        """What was given for a parameter, by position or by name."""
        if position < len(self.arguments):
            return self.arguments[position]
        return dict(self.keywords).get(name)


Node = Column | Constant | Call


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything inside it, innermost first."""
    if isinstance(node, Call):
        for child in (*node.arguments, *(value for _, value in node.keywords)):
            yield from walk(child)
    yield node


def columns_of(node: Node) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Column)))


def bare(node: Node) -> Node:
    """`node` without any I() around it."""
    while isinstance(node, Call) and node.function == "I" and len(node.arguments) == 1:
        node = node.arguments[0]
    return node


def function_of(node: Node | None) -> str | None:
    return node.function if isinstance(node, Call) else None

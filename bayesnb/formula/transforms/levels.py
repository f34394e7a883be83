"""Functions that use the order of a factor's levels, which new data need not share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import show_all, warn
from bayesnb.core.levels import Levels
from bayesnb.data.columns import FLAG_LEVELS, Factor, is_declared, read_factor
from bayesnb.data.table import Table
from bayesnb.formula import labels as text
from bayesnb.formula.expression import Call, Column, Constant, Node, bare, walk
from bayesnb.formula.functions import Value, numbers
from bayesnb.formula.transforms.base import State, Transform

USE_ORDER = frozenset(["as.numeric", "as.integer", *text.ORDERINGS])


@dataclass(frozen=True)
class Seen:
    """The levels that some rows have."""

    levels: Levels

    def merge(self, other: Seen) -> Seen:
        return Seen(self.levels.union(other.levels))


def are_labels(state: object) -> bool:
    return (
        isinstance(state, tuple)
        and all(isinstance(x, Hashable) and not is_dataclass(x) and x == x for x in state)
        and len(set(state) - {None}) == len(state)
    )


class _LearnsLevels(Transform):
    """The state is the labels, in order."""

    takes_numbers = False

    def summarise(self, weights: Floats | None, /, x: Value, *_: Any, **__: Any) -> Seen:
        factor = text.as_factor(x)
        return Seen(factor.levels if factor.levels is FLAG_LEVELS else factor.pruned().levels)

    def state(self, summary: Seen) -> State:
        return tuple(map(text.whole, summary.levels.labels))

    def is_sound(self, state: State) -> bool:
        return are_labels(state)


def on_levels(x: Value, labels: Sequence[Hashable], warns: bool = True) -> Factor:
    """`x` matched by label; any other value is missing."""
    factor, levels = text.as_factor(x).pruned(), Levels(tuple(labels), "declared")
    found = levels.positions(factor.levels.labels)
    if warns and (unseen := [factor.levels.labels[at] for at in np.flatnonzero(found < 0)]):
        warn(
            f"{show_all(unseen)} is not among the levels that training saw, {show_all(labels)}, "
            "so it was skipped as missing."
        )
    return factor.recoded(found, levels)


@dataclass(frozen=True)
class MakeFactor(_LearnsLevels):
    ordered: bool

    def learns(self, call: Call) -> bool:
        given = (call.argument(2, "labels"), dict(call.keywords).get("ordered"))
        is_placed = any(x not in (None, Constant(False), Constant(None)) for x in given)
        return (self.ordered or is_placed) and not _lists_levels(call)

    def apply(
        self,
        state: State,
        /,
        x: Value,
        levels: Value = None,
        labels: Value = None,
        *,
        ordered: Value = None,
    ) -> Factor:
        if levels is not None:
            known = [text.whole(level) for level in text.listed(levels) if level == level]
            if not are_labels(tuple(known)):
                raise ValueError("the levels of a factor must differ")
            factor = on_levels(x, known, warns=False)
        else:
            factor = on_levels(x, state) if state else _as_it_comes(x)
        is_ordered = self.ordered or factor.levels.ordered
        is_ordered = is_ordered if ordered is None else text.switch(ordered, "ordered")
        if labels is not None and len(factor.levels):
            factor = text.relabelled(factor, _names(labels, factor.levels), "declared")
        return Factor(factor.codes, replace(factor.levels, ordered=is_ordered))


def _lists_levels(call: Call) -> bool:
    return call.argument(1, "levels") not in (None, Constant(None))


def _as_it_comes(x: Value) -> Factor:
    factor = text.as_factor(x).pruned()
    if factor.levels.origin == "declared":
        return factor
    return Factor(factor.codes, Levels(tuple(map(text.whole, factor.levels.labels)), "coded"))


def _names(labels: Value, levels: Levels) -> list[Hashable]:
    names = list(map(text.whole, text.listed(labels)))
    if len(names) == 1 < len(levels):
        return [f"{names[0]}{j}" for j in range(1, len(levels) + 1)]
    if len(names) != len(levels) or any(name != name for name in names):
        raise ValueError(
            f"it needs a label for each of the {len(levels)} levels, {show_all(levels.labels)}. "
            "List those that the labels stand for with levels = c(...)"
        )
    return names


@dataclass(frozen=True)
class AsNumber(_LearnsLevels):
    """As in R, a factor gives its codes, from 1, and text the number that it spells."""

    truncates: bool

    def learns(self, call: Call) -> bool:
        inner = bare(call.argument(0, "x") or call)
        if not isinstance(inner, Call):
            return False
        return inner.function in text.MAKE_FACTORS and not _lists_levels(inner)

    def apply(self, state: State, /, x: Value) -> Floats:
        if state:
            x = on_levels(x, state)
        if isinstance(x, str) or (isinstance(x, Factor) and x.levels is not FLAG_LEVELS):
            factor = text.as_factor(x)
            is_coded = factor.levels.origin == "declared"
            values = np.arange(len(factor.levels)) + 1.0 if is_coded else _spelled(factor)
            x = np.append(values, np.nan)[factor.codes]
        return np.trunc(numbers(x)) if self.truncates else numbers(x)


def _spelled(factor: Factor) -> Floats:
    def number(label: Any) -> float:
        try:
            return float(label) if "_" not in str(label) else np.nan
        except (TypeError, ValueError):
            return np.nan

    labels = factor.levels.labels
    values = np.array(list(map(number, labels)), dtype=np.float64)
    if words := [labels[at] for at in np.flatnonzero(np.isnan(values) & factor.occurring())]:
        warn(
            f"{show_all(words, 4)} is no number, so it became missing. For the codes of a "
            "column of labels, write as.numeric(factor(x))."
        )
    return values


class Coding(AsNumber):
    """A factor's codes, or the numbers if training shows that it is no factor."""

    def learns(self, call: Call) -> bool:
        return True

    def summarise(self, weights: Floats | None, /, x: Value, *_: Any, **__: Any) -> Seen:
        is_number = isinstance(x, np.ndarray) and x.dtype.kind != "b"
        return Seen(Levels((), "coded")) if is_number else super().summarise(weights, x)


def placed(call: Call, argument: Node) -> Node:
    """What an argument takes its order from: in a comparison, a plain factor() changes nothing."""
    match bare(argument):
        case Call("factor" | "as.factor" | "C", [inner], ()) if call.function in text.ORDERINGS:
            return placed(call, inner)
        case node:
            return node


def declared_levels(nodes: Sequence[Node], tables: Sequence[Table]) -> dict[str, State]:
    """For each Categorical whose order `nodes` use: whether it is ordered, and its categories.

    Those are declared, so the first pieces of the data tell them, and no pass is needed.
    """
    calls = (x for node in nodes for x in walk(node) if isinstance(x, Call))
    arguments = (placed(c, x) for c in calls if c.function in USE_ORDER for x in c.arguments)
    states: dict[str, State] = {}
    for column in dict.fromkeys(x for x in arguments if isinstance(x, Column)):
        pieces = (table.column(column.name) for table in tables)
        if found := [read_factor(x, column.name).levels for x in pieces if is_declared(x)]:
            levels = reduce(Levels.union, found)
            states[str(column)] = (levels.ordered, levels.labels)
    return states


def in_training_order(x: Value, state: State | None, training: bool) -> Value:
    """A column with the categories that it had in training, or with none if it had none."""
    if state:
        ordered, labels = state
        factor = text.as_factor(x).pruned()
        if training and (Levels(labels, "declared").positions(factor.levels.labels) < 0).any():
            raise ValueError(
                "its column has other categories here than in the first rows. List them all: "
                "factor(x, levels = c(...))"
            )
        return Factor(on_levels(factor, labels).codes, Levels(labels, "declared", ordered=ordered))
    if training or not isinstance(x, Factor) or x.levels is FLAG_LEVELS:
        return x
    return Factor(x.codes, Levels(x.levels.labels, "coded"))


def are_declared_levels(state: State) -> bool:
    return len(state) == 2 and isinstance(state[0], bool) and are_labels(state[1])

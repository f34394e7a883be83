"""What a function that learns from the training data has to state."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.formula.expression import Call
from bayesnb.formula.functions import Value

# Numbers, text and tuples of those, so that a file can hold it.
State = tuple[Any, ...]


class Mergeable(Protocol):
    def merge(self, other: Any) -> Any:
        """The summary of the rows behind both."""


class Transform(ABC):
    """Rows give a summary, summaries merge and give a state, and the state gives values.

    `summarise` and `apply` take the call's own arguments after their first.
    """

    # Whether a column among the arguments has to hold numbers.
    takes_numbers = True
    # Whether all that it does is to change the units and origin of its argument.
    only_rescales = False

    def learns(self, call: Call) -> bool:
        return True

    @abstractmethod
    def summarise(self, weights: Floats | None, /, *arguments: Any, **keywords: Any) -> Mergeable:
        """What there is to learn from some rows."""

    @abstractmethod
    def state(self, summary: Any) -> State:
        """What is kept of the summary of all the rows."""

    def alike_without(self, x: Floats) -> Ints | None:
        """If known, a key for each row: without either of two with one key, the state is the same.

        `x` is the first argument, and NaN in rows that do not train.
        """
        return None

    @abstractmethod
    def is_sound(self, state: State) -> bool:
        """Whether a state that was read from a file is one that `apply` can use."""

    @abstractmethod
    def apply(self, state: State, /, *arguments: Any, **keywords: Any) -> Value:
        """The call's value for each row."""


def are_numbers(state: object, count: int) -> bool:
    return (
        isinstance(state, tuple)
        and len(state) == count
        and all(type(x) in (int, float) and abs(x) <= np.finfo(float).max.item() for x in state)
    )

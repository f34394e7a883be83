"""The package's errors and its one warning, and helpers that word them."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType

import numpy as np

_LISTED = 8
_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


class DataError(ValueError):
    """Data, a formula or a model file cannot be used; the message names the cause.

    Examples
    --------
    >>> import bayesnb as nb
    >>> try:
    ...     nb.naive_bayes("Species ~ Sepal.Lenght", nb.datasets.iris())
    ... except nb.DataError as error:
    ...     print(error)
    The data has no column 'Sepal.Lenght'. Did you mean 'Sepal.Length'?
    """

    __module__ = "bayesnb"


class BayesnbWarning(UserWarning):
    """A result stands, but on a rule for awkward data that its user should know of.

    Examples
    --------
    >>> import warnings
    >>> import bayesnb as nb
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", nb.BayesnbWarning)
    ...     fit = nb.naive_bayes("Species ~ .", nb.datasets.iris().assign(constant=1))
    """

    __module__ = "bayesnb"


class Notes:
    """Collects the warnings of one call, so that each cause is reported once."""

    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def add(self, cause: str, *subjects: str) -> None:
        """Note that `cause`, a sentence with one ``{}``, applies to `subjects`."""
        if subjects:
            self._subjects.setdefault(cause, {}).update(dict.fromkeys(subjects))

    def would_list(self, cause: str) -> bool:
        """Whether another subject would be named, and not just counted."""
        return len(self._subjects.get(cause, ())) < _LISTED

    def include(self, other: Notes) -> None:
        for cause, subjects in other._subjects.items():
            self.add(cause, *subjects)

    def emit(self) -> None:
        for cause, subjects in self._subjects.items():
            warn(cause.format(listing(subjects)))


def warn(message: str) -> None:
    """Warn at the first line outside this package."""
    warnings.warn(message, BayesnbWarning, stacklevel=frames_to_user() + 1)


def frames_to_user() -> int:
    """How many frames above its caller the first one outside this package is."""
    frame: FrameType | None = sys._getframe(1)
    count = 0
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, count = frame.f_back, count + 1
    return count


def show(value: object) -> str:
    """A label or value as a message quotes it."""
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))})"
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 120 else f"{text[:117]}..."


def listing(phrases: Iterable[str], limit: int = _LISTED) -> str:
    """The first few phrases, and how many more there are."""
    every = list(phrases)
    rest = f" and {len(every) - limit:,} more" if len(every) > limit else ""
    return ", ".join(every[:limit]) + rest


def show_all(values: Iterable[object], limit: int = _LISTED) -> str:
    return listing(map(show, values), limit)

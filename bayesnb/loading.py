"""`load`, which opens what `Fit.save` wrote."""

from __future__ import annotations

import os
from collections.abc import Iterator

from bayesnb.classifiers.base import Fit
from bayesnb.core.errors import DataError, show


def load(path: str | os.PathLike[str]) -> Fit:
    """Open a saved model. The file is data: neither loading nor predicting runs code from it.

    Parameters
    ----------
    path : str or path
        A file that `Fit.save` wrote, in this release or any earlier one.

    Returns
    -------
    Fit
        Of the class that was saved.

    Raises
    ------
    DataError
        If the file is cut short, edited, too large, or from a newer release.

    Examples
    --------
    >>> import os, tempfile
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fit.save(os.path.join(folder, "titanic.json"))
    ...     nb.load(os.path.join(folder, "titanic.json")).levels
    ['No', 'Yes']
    """
    from bayesnb.storage.files import read_model

    model, result = read_model(path)
    for kind in _descendants(Fit):
        if kind.__name__ == result and getattr(kind, "method", None) == model.recipe.options.method:
            return kind(model)
    raise DataError(f"Cannot load {path}: {show(result)} is not a class for its model.")


def _descendants(kind: type[Fit]) -> Iterator[type[Fit]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)

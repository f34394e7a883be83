"""Fits from files and from pickles."""

from __future__ import annotations

import copyreg
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.listed import CLASSIFIERS
from bayesnb.core.errors import DataError
from bayesnb.families.base import Family
from bayesnb.r.models import E1071Fit, KlaRFit

if TYPE_CHECKING:
    from bayesnb.storage.own_code import OwnCode

_LISTED: list[type[Fit]] = [*CLASSIFIERS.values(), E1071Fit, KlaRFit]
RESULTS = {result.tag: result for result in _LISTED}


def load(
    path: str | os.PathLike[str],
    *,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    families: Iterable[type[Family] | Family] = (),
) -> Fit:
    """Open a saved model. The file is data: neither loading nor predicting runs code from it.

    Parameters
    ----------
    path : str or path
        A file that `Fit.save` or `pickle.dump` wrote, in this release or any earlier one. A
        pickled list or dict of fits comes back as one, and a pickled `Tuning` as its best fit.
    functions : mapping, optional
        Your own functions that the formula calls, by the names that it calls them; and the class
        of any labels that are an ``Enum``, by its name.
    families : sequence, optional
        The classes of your own families that the model uses.

    Returns
    -------
    Fit
        Of the class that was saved.

    Raises
    ------
    DataError
        If the file is cut short, edited, too large, or from a newer release, or if the model uses
        a function or family that was not supplied.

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
    from bayesnb.storage.document import try_out
    from bayesnb.storage.files import read_file
    from bayesnb.storage.own_code import OwnCode

    own = OwnCode.supplied(functions, families)

    def tried(document: Any, version: int) -> Fit:
        fit = _fit_of(document, version, own)
        try_out(fit._model)
        return fit

    fit: Fit = read_file(path, own, tried)
    return fit


def _fit_of(document: Any, version: int, own: OwnCode) -> Fit:
    from bayesnb.storage.document import read_document
    from bayesnb.storage.migrations import up_to_date

    document = up_to_date(document, version)
    result = RESULTS[document["result"]]
    return result(read_document(document, result.method, own))


def _pickle(fit: Fit) -> tuple[Any, ...]:
    from bayesnb.storage.document import write_document
    from bayesnb.storage.own_code import OwnCode
    from bayesnb.storage.schema import FORMAT_VERSION

    own = OwnCode()
    document = write_document(fit._model, fit.tag, own)
    return _unpickle, (FORMAT_VERSION, document, own.functions, own.families, own.objects)


def _unpickle(version: int, document: Any, *own_code: Any) -> Fit:
    """Every pickle of a fit calls this as ``bayesnb._unpickle``, so that name must never change."""
    from bayesnb.storage.own_code import OwnCode

    try:
        return _fit_of(document, version, OwnCode(*own_code))
    except DataError as error:
        raise DataError(f"Cannot unpickle the model: {error}") from None


_unpickle.__module__ = "bayesnb"
for _result in RESULTS.values():
    copyreg.pickle(_result, _pickle)

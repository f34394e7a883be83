"""From a scatter's axes, one for each level, to the columns of R's model matrix."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.axes import Axes
from bayesnb.families.base import Context
from bayesnb.families.matching import matched_codes
from bayesnb.summaries.scatter import Scatter, width


class Coding:
    """A number is a column, and so is each level of a factor that occurs but the first.

    Only a ridge makes posteriors depend on the coding. It needs R's to the `letter`: a column for
    a declared level that never occurs, and polynomial contrasts for an ordered factor.
    """

    def __init__(self, scatter: Scatter, context: Context, letter: bool) -> None:
        self._levels, self._variables = scatter.levels, context.names
        self._origins = context.origins
        self._unseen: list[Mask] = []
        self._contrasts: list[tuple[slice, slice, Floats]] = []
        self.names: list[Hashable] = []
        axes: list[int] = []
        owners: list[int] = []
        start = 0
        for j, (name, levels) in enumerate(zip(context.names, scatter.levels, strict=True)):
            own = slice(start, start + width(levels))
            if levels is None:
                axes.append(start)
                self.names.append(name)
            else:
                occurs = scatter.mean[:, own].any(axis=0)
                self._unseen.append(~occurs)
                kept = np.flatnonzero(occurs | (letter and levels.origin == "declared"))[1:]
                suffixes = list(levels.index()[kept])
                if letter and levels.ordered and len(kept):
                    columns = slice(len(axes), len(axes) + len(kept))
                    self._contrasts.append((own, columns, _polynomials(len(levels))))
                    suffixes = [".L", ".Q", ".C", *(f"^{n}" for n in range(4, len(levels)))]
                axes += (start + kept).tolist()
                self.names += [f"{name}{suffix}" for suffix in suffixes[: len(kept)]]
            owners += [j] * (len(axes) - len(owners))
            start = own.stop
        self.axes, self._owners = np.array(axes, np.intp), np.array(owners, np.intp)

    def predictors(self, columns: Mask | Ints) -> list[Hashable]:
        """The formula's terms behind some columns."""
        variables = (self._variables[j] for j in np.unique(self._owners[columns]).tolist())
        return list(dict.fromkeys(self._origins.get(name, name) for name in variables))

    def coded(self, values: Floats) -> Floats:
        """`values`, whose first dimension is the scatter's axes, with the columns in its place."""
        if len(self.axes) == len(values):
            return values
        coded = values[self.axes]
        for own, columns, contrasts in self._contrasts:
            coded[columns] = np.tensordot(contrasts, values[own], 1)
        return coded

    def products(self, scatter: Scatter) -> Floats:
        across = self.coded(scatter.products.T).T
        return across if scatter.rooted else self.coded(across.swapaxes(0, 1)).swapaxes(0, 1)

    def open(self, table: Table, notes: Notes) -> Axes:
        """New data, with its levels matched to those of training."""
        pairs = zip(self._variables, self._levels, strict=True)
        factors = [(name, own) for name, own in pairs if own is not None]
        read = table.factors([name for name, _ in factors])
        codes = [
            matched_codes(factor, name, own, unseen, notes)
            for (name, own), factor, unseen in zip(factors, read, self._unseen, strict=True)
        ]
        return Axes(table, self._variables, self._levels, codes)

    def read(self, axes: Axes, rows: slice) -> tuple[Floats, Mask | None]:
        """Columns by rows, and where they are missing if anywhere."""
        values, missing = axes.read(rows)
        return self.coded(values), None if missing is None else missing[self.axes]


def _polynomials(n_levels: int) -> Floats:
    """Orthonormal polynomials of degree 1 and up, by evenly spaced levels."""
    powers = np.polynomial.legendre.legvander(np.linspace(-1, 1, n_levels), n_levels - 1)
    basis, triangle = np.linalg.qr(powers)
    return np.asarray(basis * np.copysign(1, np.diag(triangle)), np.float64).T[1:]

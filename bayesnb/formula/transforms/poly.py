"""`poly`: polynomials that are orthonormal over the training values, as in R."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError
from bayesnb.formula.expression import Call, Constant
from bayesnb.formula.functions import Value, numbers
from bayesnb.formula.labels import switch
from bayesnb.formula.transforms.base import State, Transform, are_numbers
from bayesnb.summaries.points import Points

_HIGHEST_DEGREE = 25
_NEEDS_DEGREE = f"poly() takes one column and a whole degree from 1 to {_HIGHEST_DEGREE}"


def degree_of(call: Call) -> int:
    given = call.argument(1, "degree") or Constant(1.0)
    try:
        return _degree(given.value if isinstance(given, Constant) else None)
    except ValueError as error:
        raise DataError(f"{error}, as in poly(x, 2).") from None


def _degree(value: Value) -> int:
    if not (isinstance(value, float) and value in range(1, _HIGHEST_DEGREE + 1)):
        raise ValueError(_NEEDS_DEGREE)
    return int(value)


@dataclass(frozen=True)
class Quadrature:
    """Gauss's rule: degree + 1 weighted points that have all the moments the polynomials need.

    Sums of powers would merge too, but lose their digits.
    """

    points: Points
    degree: int

    @classmethod
    def of(cls, points: Points, degree: int) -> Quadrature:
        if len(points) <= degree + 1:
            return cls(points, degree)
        centres, links = _recurrence(points, degree)
        jacobi = np.diag(centres - centres[0]) + np.diag(links, -1)
        nodes, vectors = np.linalg.eigh(jacobi)
        return cls(Points(centres[0] + nodes, points.total() * vectors[0] ** 2), degree)

    def merge(self, other: Quadrature) -> Quadrature:
        return Quadrature.of(Points.joined([self.points, other.points]), self.degree)


def _recurrence(points: Points, degree: int) -> tuple[Floats, Floats]:
    """The three-term recurrence, by Lanczos's method; shorter if too few values differ."""
    total, mean, squares = points.moments()
    if not np.isfinite(squares):
        raise ValueError("its values are too large to square; divide them by a power of ten")
    values, basis = points.values - mean, [np.sqrt(points.masses() / total)]
    centres: list[float] = []
    links: list[float] = []
    while True:
        following = values * basis[-1]
        centres.append(mean + float(following @ basis[-1]))
        for earlier in basis * 2:
            following -= (following @ earlier) * earlier
        size = float(np.linalg.norm(following))
        if len(links) == degree or size <= 1e-9 * np.sqrt(squares / total) + 1e-15 * abs(mean):
            return np.array(centres), np.array(links)
        links.append(size)
        basis.append(following / size)


class Poly(Transform):
    """The state is the total weight and the recurrence's two lists of coefficients."""

    def learns(self, call: Call) -> bool:
        return dict(call.keywords).get("raw") != Constant(True)

    def summarise(
        self, weights: Floats | None, /, x: Value, degree: Value = 1.0, *, raw: Value = False
    ) -> Quadrature:
        values = numbers(x)
        return Quadrature.of(Points(values, weights)[np.isfinite(values)], _degree(degree))

    def state(self, summary: Quadrature) -> State:
        points, degree = summary.points, summary.degree
        centres, links = _recurrence(points, degree) if len(points) else np.zeros((2, 0))
        if len(links) < degree:
            raise DataError(
                f"poly() of degree {degree} needs {degree + 1} different values, and its column "
                f"has {len(centres)}. Lower the degree."
            )
        return points.total(), tuple(centres[:degree].tolist()), tuple(links.tolist())

    def is_sound(self, state: State) -> bool:
        match state:
            case (total, tuple(centres), tuple(links)) if len(centres) == len(links):
                values = (total, *links, *centres)
                return are_numbers(values, len(values)) and min(values[: 1 + len(links)]) > 0
        return False

    def apply(
        self, state: State, /, x: Value, degree: Value = 1.0, *, raw: Value = False
    ) -> Floats:
        """Degrees by rows."""
        values, count = numbers(x), _degree(degree)
        if switch(raw, "raw"):
            return values ** np.arange(1.0, count + 1)[:, None]
        total, centres, links = state
        rows = [np.zeros(len(values)), np.full(len(values), total**-0.5)]
        for centre, before, link in zip(centres, (0, *links), links, strict=False):
            rows.append(((values - centre) * rows[-1] - before * rows[-2]) / link)
        return np.array(rows[2:])

"""Regions in the plane of two predictors, with the others marginalised out or held fixed."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.columns import Factor
from bayesnb.data.containers import as_table
from bayesnb.model.model import Model
from bayesnb.plots.drawn_rows import DrawnRows
from bayesnb.plots.regions.axis import Axis, read_axis
from bayesnb.plots.regions.grid import cell_centres, crossed, families_of, held_values, verdicts
from bayesnb.plots.regions.scene import ALL_PREDICTORS, Scene, Verdicts


class Plane:
    """Each axis is a variable of the model, or a column that variables are computed from."""

    def __init__(self, model: Model, drawn: DrawnRows, x: Hashable, y: Hashable) -> None:
        self._model, self._formula, families = model, model.spec.formula, families_of(model)
        names = [x, y]
        self._families = {
            name: family
            for name, family in families.items()
            if name in names or set(self._formula.columns_behind(name)) <= set(names)
        }
        self._others = {name: x for name, x in families.items() if name not in self._families}
        self._held = held_values(model, drawn.table, self._others)
        axes = [self._axis(name, drawn, list(families)) for name in names]
        complete = ~np.isnan(axes[0].positions + axes[1].positions)
        self.drawn = drawn.where(complete)
        self._axes = [replace(axis, positions=axis.positions[complete]) for axis in axes]

    def _axis(self, name: Hashable, drawn: DrawnRows, variables: list[Hashable]) -> Axis:
        def uses(variable: Hashable) -> bool:
            return variable == name or name in self._formula.columns_behind(variable)

        fed = {variable: family for variable, family in self._families.items() if uses(variable)}
        if fed:
            return read_axis(name, drawn.table, self._formula, fed)
        for variable in filter(uses, variables):
            raise DataError(
                f"{show(name)} enters the model only through {show(variable)}, which needs a "
                "column that is on neither axis. Make that term an axis."
            )
        raise DataError(f"{show(name)} is not one of the predictors: {show_all(variables)}.")

    def _variables(self, x: Floats, y: Floats) -> tuple[dict[Hashable, Any], Mask]:
        """The variables at these positions, and where all of them are defined and supported."""
        given = {a.name: a.values(at) for a, at in zip(self._axes, (x, y), strict=True)}
        table = as_table(pd.DataFrame(np.nan, range(len(x)), list(given))).with_columns(given)
        # With no row relevant, log(-1) is NaN instead of an error.
        evaluator = replace(self._formula.evaluator(table), relevant=False)
        variables, inside = {}, np.ones(len(x), dtype=bool)
        for name, family in self._families.items():
            members = self._formula.computed.get(name, ())
            if name in given:
                values = given[name]
            elif members[1:]:
                values = evaluator.joined(members, str(name))
            else:
                values = evaluator.column(members[0])
            if not isinstance(values, Factor):
                inside &= np.isfinite(values) & (family.support.nearest(values) == values)
            variables[name] = values
        return variables, inside

    def _verdicts(self, x: Floats, y: Floats) -> Verdicts:
        """Factors and counts repeat the same few points, and each is scored once."""
        codes, points = pd.factorize(x + 1j * y)
        variables, inside = self._variables(points.real, points.imag)
        usable = np.flatnonzero(inside)
        found = verdicts(
            self._model,
            len(usable),
            lambda rows: {name: values.take(usable[rows]) for name, values in variables.items()},
            self._held,
        )
        at = np.where(inside, np.cumsum(inside) - 1, -1)[codes]
        padded: list[Any] = [np.concatenate([values, [-1]]) for values in found]
        return Verdicts(*(values[at] for values in padded))

    def _points(self, centres: list[Floats]) -> tuple[Floats, Floats]:
        return crossed(*(axis.snapped(at) for axis, at in zip(self._axes, centres, strict=True)))

    def _centres(self, cells: int) -> list[Floats]:
        """A grid around the rows, drawn in from any side where it leaves the support."""
        trial = [cell_centres(*axis.span(), cells) for axis in self._axes]
        inside = self._variables(*self._points(trial))[1].reshape(cells, cells)
        centres = []
        for along, (axis, at) in enumerate(zip(self._axes, trial, strict=True)):
            usable = inside.any(axis=along)
            reach = np.concatenate([at[usable], axis.positions.clip(*axis.span())])
            centres.append(at if usable.all() else cell_centres(reach.min(), reach.max(), cells))
        return centres

    def scene(self, cells: int) -> Scene:
        model, drawn, (x, y) = self._model, self.drawn, self._axes
        centres = self._centres(cells)
        if self._held:
            wrong = drawn.misclassified(model, Notes())
        else:
            wrong = self._verdicts(x.positions, y.positions).best != drawn.actual
        return Scene(
            x.ruler(centres[0]),
            y.ruler(centres[1]),
            self._verdicts(*self._points(centres)),
            drawn.actual,
            wrong,
            drawn.weights,
            drawn.error(wrong),
            model.classes.index(self._formula.response_name),
            np.flatnonzero(model.present),
            drawn.left_out(),
        )

    def about_others(self, notes: Notes) -> list[str]:
        """What became of the other predictors. Scoring the rows in full also checks them."""
        error = self.drawn.error(self.drawn.misclassified(self._model, notes))
        if not self._others:
            return []
        # The counts of one multinomial are not independent, so no margin can be taken.
        counted = not all(family.has_margins for family in self._others.values())
        # Nor is leaving out a parent the same as summing over it.
        fate = "left out" if self._model.spec.structure else "marginalised out"
        fate = "left out, counts as 0" if counted else fate
        subject = f"{len(self._others):,} other predictors are"
        subject, them = (subject, "them") if len(self._others) > 1 else ("other predictor is", "it")
        if self._held:
            return [f"The {subject} held at the median or commonest level.", ALL_PREDICTORS]
        return [f"The {subject} {fate}; with {them} the error rate is {error:.1%}."]


def choose_axes(model: Model, x: Hashable, y: Hashable) -> tuple[Hashable, Hashable]:
    """An axis that is not named is the first predictor that is free."""
    formula = model.spec.formula
    names = list(families_of(model))
    behind = [set(formula.columns_behind(name)) for name in names[:2]]
    # Two functions of one column, such as those of poly(), lie on a curve and span no plane.
    if len(names) < 2 or (behind[0] & behind[1] and len(formula.inputs()) > 1):
        names = list(formula.inputs())
    if x is not None and x == y:
        raise ValueError(f"x and y must differ, but both are {show(x)}.")
    taken = {c for name in (x, y) if name is not None for c in formula.columns_behind(name)}
    free = [name for name in names if taken.isdisjoint(formula.columns_behind(name))]
    if len(free) < [x, y].count(None):
        raise DataError("Regions need two predictors. To see one, use fit.plot(prior=True).")
    return free.pop(0) if x is None else x, free.pop(0) if y is None else y

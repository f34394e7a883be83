"""Class means and covariances, and scoring with missing cells marginalised out."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from typing import NoReturn

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask, where
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.table import Table
from bayesnb.families import joint_left_out
from bayesnb.families.base import Context, Estimate, Parameters, Scorer
from bayesnb.families.joint_coding import Coding
from bayesnb.families.joint_covariance import SINGULAR, Regularization, Whitening, covariances
from bayesnb.families.joint_scores import Score, linear, quadratic
from bayesnb.families.pictures import Normals, Picture
from bayesnb.families.repairs import NO_EVIDENCE, refuse_extreme
from bayesnb.families.uncertainty import of_mean, of_variance
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter

_KEPT_PATTERN_CELLS = 1 << 22
_FEWEST_ROWS = 64
# Of wide data with more columns than this, only the variances are listed, and the first drawn.
_SHOWN_COLUMNS = 200
_USE_RDA = "or use rda(), which fits such data with gamma above 0."
_COLLINEAR = (
    "These predictors are collinear within the classes: {}. As in MASS, the combinations of them "
    "that do not vary there are left out."
)
_WIDE = (
    "There are too few rows for the columns of {}. As in MASS, the combinations of them that do "
    "not vary within the classes are left out; rda() often predicts better."
)
_LONE = "There is only one row of class {}; the pooled covariance is used there."


class JointEstimate(Estimate):
    """`covariances` and `freedom` have an entry for each of `classes`, or one if pooled."""

    def __init__(self, scatter: Scatter, context: Context, options: Regularization) -> None:
        super().__init__(context)
        self.scatter, self.options = scatter, options
        self.coding = Coding(scatter, context, letter=options.gamma > 0)
        (self.classes,) = context.present.nonzero()
        self.count = count = scatter.count[self.classes]
        self.means = self.coding.coded(scatter.mean.T).T
        freedom = np.maximum(count - (not options.mle), 0)
        self.freedom = freedom.sum(keepdims=True) if scatter.pooled else freedom
        self._refuse_too_few()
        self._centre = count @ self.means[self.classes] / count.sum()
        products = self.coding.products(scatter)
        products = products if scatter.pooled else products[self.classes]
        self.covariances = covariances(products, scatter.rooted, self.freedom, *options[:2])
        # MASS measures its tolerance against sds that divide by n - 1.
        tolerance = options.tol**2 * self.freedom[0] / (count.sum() - 1)
        self._least = max(tolerance, 1e-14) if scatter.pooled else SINGULAR
        self._is_linear = scatter.pooled or (options.lambda_ == 1 and not scatter.rooted)
        self._scores: dict[bytes, Score] = {}
        self.used = self._varying_columns()
        self._check_rank()

    def _refuse(self, cause: str) -> NoReturn:
        raise DataError(f"{self.context.term} cannot be fitted: {cause}")

    def _where(self, matrix: int) -> str:
        if self.scatter.pooled:
            return "the classes"
        return f"class {show(self.context.classes.labels[self.classes[matrix]])}"

    def _refuse_too_few(self) -> None:
        if blank := [self.context.names[j] for j in where(self.scatter.seen == 0)]:
            self._refuse(f"{show_all(blank)} is all missing. Leave it out.")
        if not self.coding.names and self.count.any():
            self._refuse("every predictor is constant.")
        for k in self.classes[self.count == 0]:
            self._refuse(f"class {show(self.context.classes.labels[k])} has no complete rows.")
        if not np.count_nonzero(self.count > 1):
            self._refuse("no class has more than one complete row.")

    def _varying_columns(self) -> Mask:
        """The columns that carry evidence. One that is constant may not tell the classes apart."""
        sds = np.sqrt([covariance.variances() for covariance in self.covariances])
        refuse_extreme(sds.max(axis=0) + np.abs(self._centre), self.coding.names)
        constant, means = ~(sds > 1e-140), self.means[self.classes]
        if not np.count_nonzero(constant) and self.scatter.pooled:
            return np.ones(constant.shape[1], bool)
        used: Mask = ~constant.all(axis=0) | (means != means[0]).any(axis=0)
        if not used.any():
            self._refuse("every predictor is constant.")
        if not (self.scatter.pooled or self.options.gamma or self.options.lambda_):
            self._refuse_small_classes(int(used.sum()))
        for matrix in where((constant & used).any(axis=1)):
            self._refuse(
                f"these predictors, or a level of them, are constant within {self._where(matrix)}: "
                f"{show_all(self.coding.predictors(constant[matrix] & used))}. Leave them out, "
                f"{_USE_RDA}"
            )
        if not used.all():
            # An empty cell of f*g is a column of zeros in a term that is otherwise of use.
            useful = set(self.coding.predictors(used))
            idle = (name for name in self.coding.predictors(~used) if name not in useful)
            self.context.notes.add(NO_EVIDENCE, *map(show, idle))
        return used

    def _refuse_small_classes(self, columns: int) -> None:
        for k in where(self.count < columns + 1 - 1e-9):
            raise DataError(
                f"{self.context.term} has too few rows in {self._where(k)}: {self.count[k]:g} "
                f"complete, and {columns} columns need {columns + 1}. Use fewer columns, {_USE_RDA}"
            )

    @cached_property
    def whitenings(self) -> list[Whitening]:
        """For each covariance matrix, over the columns that are `used`."""
        return [own.only(self.used).whitening(self._least) for own in self.covariances]

    def _check_rank(self) -> None:
        lone = (self.context.classes.labels[k] for k in self.classes[where(self.freedom == 0)])
        self.context.notes.add(_LONE, *map(show, lone))
        # No variance is more than the trace, so a ridge of this size leaves nothing singular.
        if self.options.gamma > SINGULAR * len(self.used):
            return
        if self.options.gamma and self.scatter.rooted:
            self._refuse(f"gamma must be above {SINGULAR * len(self.used):g} for so few rows.")
        for matrix, whitening in enumerate(self.whitenings):
            if not np.count_nonzero(whitening.collinear):
                continue
            names = self.coding.predictors(np.flatnonzero(self.used)[whitening.collinear])
            if not self.scatter.pooled:
                self._refuse(
                    f"these predictors are collinear within {self._where(matrix)}: "
                    f"{show_all(names)}. Leave one out, {_USE_RDA}"
                )
            too_few = self.count.sum() - len(self.count) < self.used.sum()
            self.context.notes.add(_WIDE if too_few else _COLLINEAR, *map(show, names))

    def _score(self, known: Mask) -> Score:
        """The scorer of some of the columns that are `used`."""
        if (score := self._scores.get(known.tobytes())) is None:
            means, centre = self.means[self.classes][:, known], self._centre[known]
            marginals = [own.only(known) for own in self.covariances]
            if not self._is_linear:
                score = quadratic(marginals, means, centre)
            elif self.scatter.pooled and (known == self.used).all():
                score = linear(self.whitenings[0].matrix, means, centre)
            else:
                score = linear(marginals[0].whitening(self._least).matrix, means, centre)
            if len(self._scores) * len(marginals) * marginals[0].values.size < _KEPT_PATTERN_CELLS:
                self._scores[known.tobytes()] = score
        return score

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        axes, classes = self.coding.open(table, notes), self.classes

        def score(rows: slice) -> Floats:
            values, missing = self.coding.read(axes, rows)
            scores = np.zeros((len(self.means), values.shape[1]))
            if missing is None:
                scores[classes] = self._score(self.used)(
                    values if self.used.all() else values[self.used]
                )
                return scores
            for alike in rows_by_pattern(missing):
                known = self.used & ~missing[:, alike[0]]
                scores[classes[:, None], alike] = self._score(known)(values[:, alike][known])
            return scores

        cells = (1 if self._is_linear else len(classes)) * axes.width
        block_rows = min(axes.block_rows, max(2 * parallel.BLOCK_CELLS // cells, _FEWEST_ROWS))
        return Scorer(score, block_rows, table.n_rows * cells)

    def held_out(self, table: Table, groups: Groups) -> Floats:
        # Which combinations of collinear columns are left out depends on every row.
        if self.options.gamma or self.options.lambda_ or self.whitenings[0].collinear.any():
            return super().held_out(table, groups)
        change, scorer = self.left_out(table, groups), self.scorer(table, Notes())
        for rows in parallel.slices(table.n_rows, scorer.block_rows):
            change[:, rows] -= scorer.score(rows)
        return np.where(table.incomplete(self.context.names), 0, change)

    def left_out(self, table: Table, groups: Groups) -> Floats:
        """Each training row's scores from the others, within the directions that all rows span."""
        axes, means = self.coding.open(table, Notes()), self.means[self.classes][:, self.used].T
        classes = joint_left_out.Classes(means, self.count, self.whitenings, self.freedom)
        score = joint_left_out.pooled if self.scatter.pooled else joint_left_out.separate
        scores = np.zeros((len(self.means), table.n_rows))

        def fill(rows: slice) -> None:
            values = self.coding.read(axes, rows)[0][self.used]
            own = np.searchsorted(self.classes, groups.codes[rows])
            weights = 1.0 if groups.weights is None else groups.weights[rows]
            with np.errstate(all="ignore"):
                scores[self.classes, rows] = score(classes, values, own, weights)

        parallel.run(fill, parallel.slices(table.n_rows, axes.block_rows), scores.size * axes.width)
        return scores

    def _by_class(self, each: list[Floats]) -> Floats:
        """From an entry for each covariance matrix to one for each class, present or not."""
        return np.take(each, np.cumsum(self.context.present) - 1, axis=0, mode="clip")

    def _listed(self) -> tuple[Ints, Ints, Floats]:
        """Pairs of columns, and each class's covariances of them."""
        every = np.arange(len(self.coding.names))
        if self.scatter.rooted and len(every) > _SHOWN_COLUMNS:
            return every, every, self._by_class([own.variances() for own in self.covariances])
        first, second = np.triu_indices(len(every))
        return first, second, self._by_class([x.matrix()[first, second] for x in self.covariances])

    def parameters(self, j: int) -> Parameters:
        """Each class's means, then its covariances."""
        names, (first, second, spreads) = self.coding.names, self._listed()
        columns = [f"mean({name})" for name in names] + [
            f"var({names[a]})" if a == b else f"cov({names[a]}, {names[b]})"
            for a, b in zip(first, second, strict=True)
        ]
        return Parameters(np.hstack([self.means, spreads]), columns)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        """Unknown for regularised covariances, whose distribution is not Wishart's."""
        first, second, spreads = self._listed()
        whole = np.full((3, len(self.means), len(self.coding.names) + len(first)), np.nan)
        if self.options.gamma or self.options.lambda_:
            return [whole]
        products, df, is_variance = spreads[self.classes], self.freedom[:, None], first == second
        variances = products[:, is_variance]
        errors = np.sqrt((products**2 + variances[:, first] * variances[:, second]) / df)
        parts = [
            of_mean(self.means[self.classes], np.sqrt(variances / self.count[:, None]), df, level),
            np.where(
                is_variance, of_variance(products, df, level), of_mean(products, errors, df, level)
            ),
        ]
        whole[:, self.classes] = np.concatenate(parts, axis=2)
        return [whole]

    def picture(self, j: int) -> Picture:
        return self.picture_with(j, ())

    def picture_with(self, j: int, columns: Collection[Hashable]) -> Picture:
        shown = self.used.copy()
        if self.scatter.rooted:
            # The whole matrix may be vast, so keep the columns whose classes lie furthest apart.
            within = np.where(shown, sum(own.variances() for own in self.covariances), np.inf)
            apart = self.means[self.context.present].var(axis=0) / within
            shown[np.argsort(-apart, kind="stable")[_SHOWN_COLUMNS:]] = False
            shown |= self.used & np.array([name in columns for name in self.coding.names])
        matrices = self._by_class([own.only(shown).matrix() for own in self.covariances])
        return Normals([self.coding.names[j] for j in where(shown)], self.means[:, shown], matrices)


def rows_by_pattern(missing: Mask) -> list[Ints]:
    packed = np.packbits(missing, axis=0)
    order = np.lexsort(packed)
    changes = np.flatnonzero((np.diff(packed[:, order]) != 0).any(axis=0)) + 1
    return np.split(order, changes)

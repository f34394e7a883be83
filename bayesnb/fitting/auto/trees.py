"""Candidates for trees, grown where the model errs and judged on rows that they never saw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, spans, starts_of
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.tree import Split, tree
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate, Label, Pool
from bayesnb.fitting.auto.screening import Ranking
from bayesnb.model.term import Term

_FOLDS = 3
_MOST_PREDICTORS = 64
_GROUPS = 12
_MOST_LEVELS = 64
_MOST_ROWS = 20_000
_DEPTH = 12
_SPLITS_A_DEPTH = 16
# What a split must gain, as a share of what the best of them all would gain by chance.
# Where much is noise, it is higher.
_PRICE, _PRICE_OF_NOISE = 0.1, 0.4
# A split that gains this share of its price is made on trial, for what may lie below it.
_TRIAL = 0.3


class TreeSearch:
    """Every predictor's cells lie end to end, and a possible split is a run of those."""

    def __init__(self, cases: Cases, ranking: Ranking, used: Collection[Hashable]) -> None:
        self._cases, self._seeds = cases, count()
        self._predictors = ranking.best(_MOST_PREDICTORS, also=used)
        coarse = [x.coarse(_GROUPS, _MOST_LEVELS, at_breaks=True) for x in self._predictors]
        self._cells = [x.cells for x in coarse]
        self._codes = np.array([x.codes for x in coarse], np.int16).reshape(-1, len(cases))
        self._sizes = np.array([cells.size for cells in self._cells], np.intp)
        self._starts = np.append(0, np.cumsum(self._sizes + 1))
        self._places = np.ascontiguousarray(self._codes.T + self._starts[:-1], np.int32)
        runs = [
            (j, *run)
            for j, x in enumerate(self._predictors)
            for run in _runs(self._cells[j], x.is_ordered)
        ]
        self._runs = np.array(runs, np.intp).reshape(-1, 3)
        self._spans = self._adding_up()
        self._ones = np.ones(self._places[:_MOST_ROWS].size)

    def _adding_up(self) -> Any:
        """The matrix that takes cells to runs, and then to all of each predictor's cells."""
        from scipy.sparse import csr_array

        columns, lows, highs = self._runs.T
        firsts = np.append(self._starts[columns] + lows, self._starts[:-1])
        lengths = np.append(highs - lows, self._sizes)
        cells = np.ones(lengths.sum()), spans(firsts, lengths), starts_of(lengths)
        return csr_array(cells, (len(lengths), int(self._starts[-1])))

    def candidates(self, pool: Pool, temper: float) -> list[Candidate]:
        """A tree for each fold, grown on the others; they share one weight.

        A tree's evidence comes from its own counts, so it must find the main effects as well. It
        is therefore shown the posterior at the power `temper`, which leaves those in sight.
        """
        cases, shares = self._cases, self._cases.totals[:, None] / self._cases.totals.sum()
        chances = pool.weighing.posterior**temper * shares ** (1 - temper)
        chances /= chances.sum(axis=0)
        # The second of two classes says the same as the first.
        classes = slice(None if cases.n_classes > 2 else 1)
        slopes = np.vstack([(cases.indicators - chances)[classes], (chances - chances**2)[classes]])
        grown, evidence = Counter[tree](), np.zeros(chances.shape, np.float32)

        def without(held: Floats) -> tuple[tree, Ints, Floats] | None:
            rows = np.flatnonzero(held < 1)[:_MOST_ROWS]
            values = slopes[:, rows] * (cases.weights * (1 - held))[rows]
            if not (splits := self._grown(rows, np.ascontiguousarray(values.T), pool.noise)):
                return None
            family = tree(tuple(self._cells), splits, unit=cases.unit)
            nodes, rows = family.locate(self._codes), np.flatnonzero(held)
            removed: Any = cases.indicators[:, rows] * cases.own[rows]
            logs = family.evidence(cases.count(nodes, family.n_cells), nodes[rows], removed)
            return family, rows, held[rows] * logs

        folds = list(cases.folds(_FOLDS, next(self._seeds))) if len(self._runs) else []
        for family, rows, logs in filter(None, parallel.run(without, folds, self._codes.size)):
            evidence[:, rows] += logs
            grown[family] += 1
        terms = tuple(self._term(family, times / _FOLDS) for family, times in grown.items())
        return [Candidate(terms, evidence)] if terms else []

    def _grown(self, rows: Ints, slopes: Floats, noise: float) -> tuple[Split, ...]:
        """`slopes` has each row's residuals, then their variances."""
        chance = np.log(len(self._runs)) + (self._cases.n_classes - 1) / 2
        price = (_PRICE + _PRICE_OF_NOISE * noise) * chance
        frontier, nodes = np.zeros(1, np.intp), np.zeros(len(rows), np.int32)
        splits: list[Split] = []
        profits: list[float] = []
        for _ in range(_DEPTH):
            gains = self._gains(rows, nodes, len(frontier), slopes)
            # Of splits that differ only by rounding, the strongest predictor's wins.
            most = gains.max(axis=0)
            runs = self._runs[(gains >= most - 1e-4 * abs(most)).argmax(axis=0)]
            chosen = np.argsort(-most.round(3), kind="stable")[:_SPLITS_A_DEPTH]
            chosen = np.sort(chosen[most[chosen] > _TRIAL * price])
            if not len(chosen):
                break
            first = np.full(len(frontier), -1, np.int32)
            first[chosen] = 2 * np.arange(len(chosen))
            columns, lows, highs = runs.T.take(nodes, axis=1)
            codes = self._codes[columns, rows]
            kept = np.flatnonzero((first[nodes] >= 0) & (codes < self._sizes[columns]))
            nodes = (first[nodes] + ((codes < lows) | (codes >= highs)))[kept]
            rows, slopes = rows[kept], slopes.take(kept, axis=0)
            made = np.column_stack([frontier[chosen], runs[chosen]]).tolist()
            frontier = 2 * len(splits) + 1 + np.arange(2 * len(chosen))
            splits += [Split(*split) for split in made]
            profits += (most[chosen] - price).tolist()
        return _pruned(splits, profits)

    def _gains(self, rows: Ints, nodes: Ints, n_nodes: int, slopes: Floats) -> Floats:
        """Runs by nodes: how far one Newton step on each side would lower the loss."""
        from scipy.sparse import csc_array

        places = self._places.take(rows, axis=0)
        places *= n_nodes
        places += nodes[:, None]
        starts = np.arange(0, places.size + 1, places.shape[1], dtype=np.int32)
        shape = int(self._starts[-1]) * n_nodes, len(rows)
        members: Any = csc_array(shape)
        # The constructor would check every cell, and copy the ones.
        members.data, members.indices = self._ones[: places.size], places.ravel()
        members.indptr = starts
        sums: Floats = members @ slopes
        half = slopes.shape[1] // 2
        sums = sums.reshape(-1, n_nodes, 2 * half).swapaxes(1, 2).reshape(-1, 2 * half * n_nodes)
        totals = (self._spans @ sums).reshape(-1, 2 * half, n_nodes)
        inside, whole = totals[: len(self._runs)], totals[len(self._runs) :]
        columns = self._runs[:, 0]

        def fit(sums: Floats) -> Floats:
            return (sums[:, :half] ** 2 / (sums[:, half:] + 1)).sum(axis=1)

        gains = fit(inside) + fit(whole[columns] - inside) - fit(whole)[columns]
        return gains * (0.5 if half == 1 else (half - 1) / half / 2)

    def _term(self, family: tree, weight: float) -> Term:
        """With only the columns, and the edges, that it asks about."""
        columns = list(dict.fromkeys(split.column for split in family.splits))
        cells, recoded = [], {}
        for j in columns:
            own = family.cells[j]
            ends = recoded[j] = list(range(own.size + 1))
            if not own.labels:
                used = {end for x in family.splits if x.column == j for end in (x.low, x.high)}
                inner = sorted(used.intersection(range(1, len(own.edges) + 1)))
                recoded[j] = [0, *inner, *ends[len(own.edges) + 1 :]]
                own = replace(own, edges=tuple(own.edges[end - 1] for end in inner))
            cells.append(own)
        splits = tuple(
            Split(node, columns.index(j), recoded[j].index(low), recoded[j].index(high))
            for node, j, low, high in family.splits
        )
        names = tuple(self._predictors[j].name for j in columns)
        family = replace(family, cells=tuple(cells), splits=splits)
        return Term(Label("tree"), names, family, weight=weight)


def _runs(cells: Cells, ordered: bool) -> list[tuple[int, int]]:
    """The runs of cells that a split may set apart from the rest."""
    if not ordered:
        return [(i, i + 1) for i in range(cells.size if cells.size > 2 else cells.size - 1)]
    last = cells.size - 1
    return [(0, i + 1) for i in range(last)] + [(i, last) for i in range(1, last) if cells.missing]


def _pruned(splits: list[Split], profits: list[float]) -> tuple[Split, ...]:
    """Without the branches that do not pay for themselves."""
    worth = [0.0] * (2 * len(splits) + 1)
    for i in reversed(range(len(splits))):
        worth[splits[i].node] = max(profits[i] + worth[2 * i + 1] + worth[2 * i + 2], 0)
    kept: list[Split] = []
    renamed = {0: 0}
    for i, split in enumerate(splits):
        if split.node in renamed and worth[split.node]:
            renamed |= {2 * i + 1: 2 * len(kept) + 1, 2 * i + 2: 2 * len(kept) + 2}
            kept.append(split._replace(node=renamed[split.node]))
    return tuple(kept)

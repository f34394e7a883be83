"""A bounded, unweighted sample of each class's rows, for tests of a model's assumptions."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.data.sources import Rows
from bayesnb.summaries.groups import Groups

ROWS = 100_000
CLASSES = 100
_THIN_ROWS = 10_000


class ClassSample(NamedTuple):
    """`size` rows that stand for `total`. A column is numbers, or integer codes of levels."""

    label: Hashable
    size: int
    total: float
    columns: dict[Hashable, np.ndarray[Any, Any]]

    def known(self, name: Hashable) -> np.ndarray[Any, Any]:
        values = self.columns[name]
        return values[~np.isnan(values) if values.dtype.kind == "f" else values >= 0]


def class_samples(rows: Rows, is_number: Mapping[Hashable, bool]) -> list[ClassSample]:
    """These columns in the largest classes, with each row repeated by its weight."""
    labels = rows.labels.levels.labels
    groups = Groups(rows.labels.codes, rows.weights, len(labels))
    totals, by_class = groups.totals(), groups.sort(np.arange(rows.table.n_rows))
    runs = sorted(sorted(groups.runs(), key=lambda run: -totals[run[0]])[:CLASSES])
    random = np.random.default_rng(0)
    picks = [_draw(by_class[run], rows.weights, ROWS // len(runs), random) for _, run in runs]
    table = rows.table.take(np.concatenate(picks))
    numeric = [name for name in is_number if is_number[name]]
    labelled = [name for name in is_number if not is_number[name]]
    columns: dict[Hashable, Any] = {
        name: factor.codes for name, factor in zip(labelled, table.factors(labelled), strict=True)
    }
    if numeric:
        columns.update(zip(numeric, table.numbers(numeric).read().values, strict=True))
    ends = np.cumsum(list(map(len, picks)))
    return [
        ClassSample(
            labels[k],
            len(pick),
            totals[k],
            {name: columns[name][end - len(pick) : end] for name in is_number},
        )
        for (k, _), pick, end in zip(runs, picks, ends, strict=True)
    ]


def thinned(samples: list[ClassSample]) -> list[ClassSample]:
    """Few enough rows to fit many models to; a small class keeps more than its share."""
    total, random = sum(sample.total for sample in samples), np.random.default_rng(0)

    def thin(sample: ClassSample) -> ClassSample:
        size = round(_THIN_ROWS * max(sample.total / total, 0.5 / len(samples)))
        rows = np.sort(random.permutation(sample.size)[:size])
        columns = {name: values[rows] for name, values in sample.columns.items()}
        return sample._replace(size=len(rows), columns=columns)

    return list(map(thin, samples))


def _draw(rows: Ints, weights: Floats | None, limit: int, random: np.random.Generator) -> Ints:
    """Even steps along the shuffled rows' weights; under `limit`, a step is one case."""
    rows = random.permutation(rows)
    reach = np.cumsum(np.ones(len(rows)) if weights is None else weights[rows])
    size = max(1, round(min(reach[-1], limit)))
    drawn: Ints = np.sort(rows[reach.searchsorted((np.arange(size) + 0.5) * reach[-1] / size)])
    return drawn

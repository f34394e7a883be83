"""The search's closed forms for leaving a row out, against leaving it out."""

import numpy as np
import pytest

import bayesnb as nb
from bayesnb.data.columns import read_factor
from bayesnb.data.containers import as_table
from bayesnb.data.sources import Rows
from bayesnb.families.adaptive import density
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.tree import Split, tree
from bayesnb.fitting.auto import densities, linear
from bayesnb.fitting.auto.cases import distinct_cases
from tests.support import close


@pytest.fixture
def cases():
    iris = nb.datasets.iris()[::2]
    rows = Rows(as_table(iris), read_factor(iris["Species"], "y"), np.linspace(0.5, 1.5, 75))
    return distinct_cases(rows, dict.fromkeys(iris.columns[:4], "number"), 100)


def scores_of(cases):
    return cases.rows.table.numbers(cases.rows.table.names[:4]).read().values


def moments(cases, without=None):
    weights = cases.indicators * np.where(np.arange(len(cases)) == without, 0, cases.weights)
    counts, scores = weights.sum(axis=1), scores_of(cases)
    means = weights @ scores.T / counts[:, None]
    deviations = scores - means[:, :, None]
    return counts, means, (deviations * weights[:, None]) @ deviations.transpose(0, 2, 1)


def test_the_discriminant(cases):
    scores, total = scores_of(cases), cases.totals.sum()
    _, means, products = moments(cases)
    variances, directions = np.linalg.eigh(products.sum(axis=0) / total)
    deviations = directions.T @ (scores - means[cases.codes].T)
    got = linear._held_out(cases, means @ directions, deviations, 1 / (variances + 0.01))
    for row in range(0, 75, 9):
        _, means, products = moments(cases, row)
        gaps, matrix = scores[:, row] - means, products.sum(axis=0) / total + 0.01 * np.eye(4)
        close(got[:, row], -(gaps @ np.linalg.inv(matrix) * gaps).sum(axis=1) / 2, 1e-3)


def test_the_joint_density_is_near_enough(cases):
    piece, got = next(densities._held_out(cases, scores_of(cases)))
    for row, k in enumerate(cases.codes):
        counts, means, products = moments(cases, row)
        whitening = density.whitenings(density.covariances(piece, products, counts))[k]
        squares, spread = density.distances(scores_of(cases)[:, [row]], means[k], whitening)
        close(got[k, [row]], density.student(squares, spread, 4), 0.05)


def test_a_tree():
    family = tree((Cells((0.0, 1.0)),), (Split(0, 0, 0, 1), Split(2, 0, 0, 2)))
    assert family.locate(np.array([[0, 1, 2, 3]])).tolist() == [1, 3, 4, 0]
    counts, one = np.array([[1, 50, 0, 3, 0], [0, 10, 0, 1, 40.0]]), np.array([[1], [0]])
    less = counts - one * (np.arange(5) == 3)
    close(
        family.evidence(counts, np.array([3]), one), family.evidence(less, np.array([3]), 0), 0.03
    )


def test_folds_share_out_every_case_once():
    counts = nb.datasets.titanic()
    data = counts.index.repeat(counts).to_frame(index=False)
    rows = Rows(as_table(data), read_factor(data["Survived"], "y"))
    cases = distinct_cases(rows, dict.fromkeys(["Class", "Sex", "Age"], "factor"), 100)
    dealt = cases.folds(3, 0) * cases.repeats
    assert (len(cases), dealt.sum().round(), np.ptp(dealt, axis=0).max().round()) == (24, 2201, 1)

"""Kernel densities from pieces, whatever order the rows come in."""

import pickle

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.families.kde import keeping
from tests.support import close

ROWS, PIECE = 240_000, 20_000


@pytest.fixture
def little_room(monkeypatch):
    """What each of some hundreds of samples would have, so that these few rows are condensed."""
    monkeypatch.setattr(keeping, "_ROOM", 0)


def rows(order, drift=10):
    random, early = np.random.RandomState(1), np.arange(ROWS) < ROWS * 0.3
    y = random.randint(2, size=ROWS)
    if order in ("narrowing", "widening"):
        spread = np.where(early == (order == "narrowing"), drift, 1)
        return pd.DataFrame({"y": y, "x": random.normal(y) * spread})
    data = pd.DataFrame({"y": y, "x": random.lognormal(y / 2, 2)})
    return data.sort_values("x", ascending=order == "ascending")


def fitted(data, route, **options):
    pieces = [data[i : i + PIECE] for i in range(0, len(data), PIECE)]
    if route == "chunks":
        return nb.naive_bayes("y ~ x", iter(pieces), **options)
    if route == "dask":
        frame = pytest.importorskip("dask.dataframe").from_pandas(data, 12, sort=False)
        return nb.naive_bayes("y ~ x", frame, **options)
    fit = nb.naive_bayes("y ~ x", pieces[0], **options)
    for piece in pieces[1:]:
        fit = fit.update(piece)
    return fit


def assert_like_the_whole(data, route, monkeypatch, tolerance, **options):
    streamed = fitted(data, route, **options)
    monkeypatch.undo()
    new = data.groupby("y")["x"].quantile(np.linspace(0.01, 0.99, 2000)).to_frame()
    whole = nb.naive_bayes("y ~ x", data, **options)
    close(streamed.predict(new, "raw"), whole.predict(new, "raw"), tolerance)


@pytest.mark.parametrize("route", ["chunks", "dask", "update"])
@pytest.mark.parametrize("order", ["narrowing", "widening", "ascending", "descending"])
@pytest.mark.parametrize("kernel", ["gaussian", "rectangular"])
def test_the_bound_holds_in_any_order(kernel, order, route, little_room, monkeypatch):
    assert_like_the_whole(rows(order), route, monkeypatch, 0.01, kernel=kernel)


@pytest.mark.parametrize("share", [0.1, 0.6])
@pytest.mark.parametrize("kernel", ["gaussian", "rectangular"])
def test_the_bound_holds_with_few_ties_or_many(kernel, share, little_room, monkeypatch):
    data = rows("widening", 1)
    data["x"] = data["x"].where(np.arange(ROWS) % 10 >= 10 * share, data["x"].round())
    assert_like_the_whole(data, "chunks", monkeypatch, 0.01, kernel=kernel)


@pytest.mark.parametrize("route", ["chunks", "update"])
def test_while_there_is_room_no_drift_matters(route, monkeypatch):
    assert_like_the_whole(rows("narrowing", 1e6), route, monkeypatch, 1e-9, kernel=True)


def test_points_merged_too_coarsely_are_reported_unless_the_bandwidth_is_given(
    little_room, monkeypatch
):
    data = rows("narrowing", 1000)
    with pytest.warns(nb.BayesnbWarning, match="'x' in class 0.*give bw a number"):
        fitted(data, "update", kernel=True)
    assert_like_the_whole(data, "update", monkeypatch, 0.01, kernel=True, bw=0.2)


def test_values_are_kept_while_merged_ones_would_take_more_space(little_room):
    def resolution(count):
        data = pd.DataFrame({"y": 0, "x": np.random.default_rng(0).normal(size=count)})
        fit = nb.naive_bayes("y ~ x", data, kernel=True)
        return fit._model.summary.parts[0].summary.columns[0][0].resolution

    assert resolution(8192) == 0
    assert resolution(8193) > 0


def test_many_tiny_chunks_give_the_fit_in_memory():
    data = rows("widening")[:600].assign(w=np.arange(600) % 3 + 1)
    for weights in (None, "w"):
        whole, streamed = (
            nb.naive_bayes("y ~ x", x, kernel=True, weights=weights)
            for x in (data, [data[i : i + 3] for i in range(0, 600, 3)])
        )
        close(streamed.predict(data, "raw"), whole.predict(data, "raw"))


@pytest.mark.parametrize("route", ["chunks", "update"])
def test_a_model_keeps_far_fewer_points_than_rows(route, little_room):
    data = rows("widening")
    assert len(pickle.dumps(fitted(data, route, kernel=True))) < data["x"].nbytes / 3


@pytest.mark.parametrize("partitions", [1, 4])
def test_what_dask_gathers_is_bounded_by_the_room(partitions, little_room):
    dask, frames = pytest.importorskip("dask"), pytest.importorskip("dask.dataframe")
    data, sizes = rows("widening"), []

    def measuring(*arguments, **options):
        result = dask.get(*arguments, **options)
        sizes.append(len(pickle.dumps(result)))
        return result

    with dask.config.set(scheduler=measuring):
        nb.naive_bayes("y ~ x", frames.from_pandas(data, partitions), kernel=True)
    assert 0 < max(sizes) < data["x"].nbytes / 3

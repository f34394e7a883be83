"""Dask, on a real cluster of two worker processes."""

import os
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import bayesnb as nb
from tests.catalogue import SPECS, each_spec, pieces, varied
from tests.support import close

dask = pytest.importorskip("dask")
dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")

DATA = varied(900).sort_values(["y", "f"], ascending=False, ignore_index=True)
DATA.loc[:149, ["x", "g"]] = None


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    folder = str(tmp_path_factory.mktemp("workers"))
    with (
        distributed.LocalCluster(n_workers=2, local_directory=folder, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def frame(client, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parquet")
    for number, piece in enumerate([DATA[:0], *pieces(DATA, 150)]):
        piece.to_parquet(folder / f"part.{number}.parquet", index=True)
    return dd.read_parquet(folder)


@each_spec()
def test_every_family_from_parquet(spec, frame):
    fit, whole = spec.fit(frame), spec.fit(DATA)
    assert_series_equal(fit.counts, whole.counts)
    close(fit.predict(DATA, type="raw"), whole.predict(DATA, type="raw"))


def test_weights_subset_and_update(frame):
    spec, options = SPECS["kde"], {"weights": "n", "subset": "z > 1"}
    fit = spec.fit(DATA, **options).update(frame)
    close(fit.predict(DATA, type="raw"), spec.raw(pd.concat([DATA, DATA]), DATA, **options))


@pytest.mark.parametrize("name", ["kde", "learned_terms", "lda"])
def test_predict_is_lazy(frame, name):
    def refuse(*arguments, **options):
        raise AssertionError("something was computed")

    fit = SPECS[name].fit(DATA)
    with dask.config.set(scheduler=refuse):
        posterior, classes = fit.predict(frame, type="raw"), fit.predict(frame)
    assert (type(posterior), type(classes)) == (dd.DataFrame, dd.Series)
    assert list(posterior.columns) == list(classes.cat.categories) == fit.levels
    assert_frame_equal(posterior.compute(), fit.predict(DATA, type="raw"), check_column_type=False)
    assert classes.compute().tolist() == fit.predict(DATA).tolist()


def test_two_lazy_predictions_stay_apart(frame):
    fits = [nb.naive_bayes("y ~ z", DATA, prior) for prior in (None, [1, 1, 9])]
    lazy = [fit.predict(frame, type="raw") for fit in fits]
    for fit, got in zip(fits, dask.compute(*lazy), strict=True):
        close(got, fit.predict(DATA, type="raw"))


@pytest.mark.parametrize("family", ["gaussian", "binned"])
@pytest.mark.parametrize("partitions", [1, 4])
def test_no_rows_are_gathered(client, family, partitions):
    def make(seed):
        random, rows = np.random.default_rng(seed), 600_000 // partitions
        return pd.DataFrame({"y": random.integers(2, size=rows), "x": random.normal(size=rows)})

    def measuring(*arguments, **options):
        result = client.get(*arguments, **options)
        sizes.append(len(pickle.dumps(result)))
        return result

    sizes = []
    frame = dd.from_map(make, range(partitions), meta={"y": "int64", "x": "float64"})
    with dask.config.set(scheduler=measuring):
        assert nb.naive_bayes("y ~ x", frame, family=family).nobs == 600_000
    assert 0 < max(sizes) < 600_000 * 8 / 5


def test_an_error_names_the_partition(client):
    frame = dd.from_pandas(DATA.assign(z=DATA["z"].mask(DATA.index == 700, np.inf)), npartitions=3)
    with pytest.raises(nb.DataError, match="partition 2.*'z' is inf in row 700"):
        nb.naive_bayes("y ~ .", frame)


def test_an_absent_column_is_reported_before_anything_is_computed(frame):
    with pytest.raises(nb.DataError, match="no column 'z'"):
        nb.naive_bayes("y ~ z", DATA).predict(frame[["x"]])


def test_a_worker_is_lost_part_way(client, frame, tmp_path):
    marker = str(tmp_path / "lost")

    def end_the_worker_once(partition, partition_info=None):
        # Data this small is read twice: to resolve the formula, then for the fit itself.
        if len(partition) and partition_info["number"] == 4:
            with open(marker, "a") as visits:
                visits.write(f"{os.getpid()}\n")
            with open(marker) as visits:
                if len(visits.readlines()) == 2:
                    os._exit(1)
        return partition

    fit = nb.naive_bayes("y ~ .", frame.map_partitions(end_the_worker_once, meta=frame._meta))
    _, lost, *retries = (tmp_path / "lost").read_text().split()
    assert retries
    assert int(lost) not in client.run(os.getpid).values()
    assert fit.nobs == len(DATA)
    close(fit.predict(DATA, type="raw"), nb.naive_bayes("y ~ .", DATA).predict(DATA, type="raw"))

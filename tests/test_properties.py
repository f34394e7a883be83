"""What holds for every family."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import bayesnb as nb
from tests.catalogue import SPECS, allow_warnings, each_spec, pieces, varied
from tests.support import close

pytestmark = allow_warnings
few = settings(max_examples=6)
seeds = st.integers(0, 2**31)
frames = st.builds(varied, st.integers(90, 200), seeds)
NEW = varied(40, seed=99)


def tolerance(spec):
    """A kernel density's table may fall differently by a rounding error."""
    return 1e-4 if "kde" in repr(spec) or "kernel" in spec.options else 1e-9


@each_spec()
@settings(max_examples=15)
@given(st.builds(varied, st.integers(1, 40), seeds), st.floats(0, 0.9), st.floats(1, 1e6))
def test_posteriors_are_finite_and_sum_to_one(spec, data, share_missing, stretch):
    holes = np.random.default_rng(0).random((len(data), 3)) < share_missing
    data[["x", "z", "f"]] = data[["x", "z", "f"]].mask(holes)
    try:
        fit = spec.fit(data)
    except nb.DataError:
        # Only a covariance matrix, or a family with nothing to model, may be refused.
        assert spec.method != "naive_bayes" or "joint(" in spec.formula or data["f"].isna().all()
        return
    posteriors = fit.predict(NEW.assign(x=NEW["x"] * stretch, z=NEW["z"] * stretch), "raw")
    close(posteriors.sum(axis=1, skipna=False), np.ones(len(NEW)), 1e-12)
    assert (posteriors >= 0).all(axis=None)


@each_spec()
@few
@given(frames, seeds)
def test_the_order_of_rows_columns_and_levels_does_not_matter(spec, data, seed):
    def shuffled(frame):
        random = np.random.default_rng(seed)
        orders = {x: random.permutation(frame[x].dropna().unique().tolist()) for x in "yfg"}
        frame = frame.astype({x: pd.CategoricalDtype(order) for x, order in orders.items()})
        return frame.sample(frac=1, random_state=seed).sample(frac=1, random_state=seed, axis=1)

    got = spec.raw(shuffled(data), shuffled(NEW))
    close(got.loc[NEW.index, ["a", "b", "c"]], spec.raw(data, NEW), tolerance(spec))


# These are defined in the data's own units.
IN_OWN_UNITS = [SPECS["smoothed_gaussian"], SPECS["given_bins"]]


@each_spec(lambda spec: spec not in IN_OWN_UNITS)
@few
@given(frames, st.integers(-60, 60), st.floats(-1e4, 1e4))
def test_units_and_origin_do_not_matter(spec, data, power, origin):
    origin = 0 if "x^2" in spec.formula else origin

    def converted(frame):
        return frame.assign(x=(frame["x"] + origin) * 7.0**power, z=frame["z"] / 3.0**power)

    close(spec.raw(converted(data), converted(NEW)), spec.raw(data, NEW), 10 * tolerance(spec))


@each_spec()
@few
@given(frames, seeds)
def test_weights_equal_repeated_rows(spec, data, seed):
    weights = np.random.default_rng(seed).integers(0, 4, len(data))
    repeated = data.loc[data.index.repeat(weights)]
    close(spec.raw(data, NEW, weights=weights), spec.raw(repeated, NEW), tolerance(spec))


@each_spec()
@few
@given(frames, st.integers(7, 100), st.sampled_from(["y", "x", "f"]))
def test_chunks_equal_the_whole(spec, data, size, sorted_by):
    chunks = pieces(data.sort_values(sorted_by), size)
    close(spec.raw(chunks, NEW), spec.raw(data, NEW), tolerance(spec))


@each_spec()
@few
@given(data=frames)
def test_saving_and_pickling_change_no_bit(spec, tmp_path_factory, data):
    fit, path = spec.fit(data), tmp_path_factory.mktemp("models") / "model.json"
    fit.save(path)
    for copy in (nb.load(path), pickle.loads(pickle.dumps(fit))):
        close(copy.predict(NEW, "log"), fit.predict(NEW, "log"), 0)


@each_spec()
@few
@given(frames, st.lists(st.integers(0, len(NEW) - 1), max_size=5))
def test_a_rows_prediction_does_not_depend_on_the_others(spec, data, rows):
    alone = spec.raw(data, NEW.iloc[rows])
    close(alone, spec.raw(data, NEW).iloc[rows], 1e-12)


@each_spec()
@few
@given(frames)
def test_inputs_are_never_modified(spec, data):
    weights = np.arange(len(data)) % 3 + 0.5
    before = data.copy(deep=True), weights.copy()
    spec.fit(data, weights=weights).update(data).augment(data)
    nb.cross_validate(spec.formula, data, 3, 0, method=spec.method, weights=weights, **spec.options)
    pd.testing.assert_frame_equal(data, before[0])
    close(weights, before[1], 0)


LARGE = varied(150_000)


@each_spec()
def test_results_do_not_depend_on_the_number_of_threads(spec):
    with threadpool_limits(1):
        alone = spec.raw(LARGE, LARGE)
    with threadpool_limits(3):
        close(spec.raw(LARGE, LARGE), alone, 0)


@each_spec()
def test_one_fit_serves_many_threads(spec):
    fit, limits = spec.fit(NEW), threadpool_info()
    calls = [(LARGE[: 15_000 * i], "raw", 0.01 if i % 2 else None) for i in range(6)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda call: fit.predict(*call), calls))
    for got, call in zip(together, calls, strict=True):
        close(got, spec.fit(NEW).predict(*call), 0)
    assert threadpool_info()[: len(limits)] == limits


@each_spec()
@pytest.mark.parametrize("size", [1e300, 1e155, 1e-155, 1e-300])
@pytest.mark.parametrize("where", ["training", "one training row", "new data"])
def test_extreme_values_give_posteriors_or_a_clear_error(spec, size, where):
    data = varied(100)
    factor = np.where(data.index == 0, size, 1) if where == "one training row" else size
    extreme = data.assign(**{name: data[name] * factor for name in "xzn"})
    training = data if where == "new data" else extreme
    close(spec.raw(data, data).sum(axis=1), np.ones(100), 1e-12)
    try:
        posteriors = spec.raw(training, extreme)
    except nb.DataError as error:
        assert re.search(r"'[^']*\b([xzn]|lda|qda|multinomial)\b[^']*'", str(error)), error  # noqa: PT017
    else:
        close(posteriors.sum(axis=1, skipna=False), np.ones(100), 1e-12)

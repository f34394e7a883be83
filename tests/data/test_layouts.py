"""How pandas stores a frame's columns changes nothing."""

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import bayesnb as nb
from bayesnb.data.frames import FrameTable
from tests.support import close

NAMES = [f"x{j}" for j in range(40)]
VALUES = np.random.RandomState(0).normal(size=(90, 40)) + np.arange(40)
CLASSES = np.array(["a", "b", "c"])[np.arange(90) % 3]


def one_matrix(values=VALUES):
    return pd.DataFrame(values.copy(order="K"), columns=NAMES, copy=False)


def without(frame, name):
    del frame[name]
    return frame


LAYOUTS = {
    "by rows": one_matrix,
    "by columns": lambda: one_matrix(np.asfortranarray(VALUES)),
    "integers": lambda: one_matrix((VALUES * 9).astype(np.int16)),
    "gaps": lambda: one_matrix(np.where(VALUES % 1 < 0.1, np.nan, VALUES)),
    "reversed": lambda: one_matrix().iloc[::-1, ::-1],
    "every other": lambda: one_matrix().iloc[::2, ::2],
    "replaced": lambda: one_matrix().assign(x20=-VALUES[:, 0]),
    "deleted": lambda: without(one_matrix(), "x20"),
    "two types": lambda: one_matrix().astype({"x7": "float32"}).copy(),
    "two matrices": lambda: pd.concat([one_matrix(), -one_matrix().add_prefix("z")], axis=1),
    "objects": lambda: one_matrix().astype(object),
}


def apart(frame):
    return pd.DataFrame({name: x.to_numpy().copy() for name, x in frame.items()}, copy=False)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1), slice(2, None), "swapped"])
def test_any_choice_of_columns_is_read_as_it_stands(layout, order):
    frame = LAYOUTS[layout]()
    names = list(frame)
    names = [names[0], names[2], names[1], *names[3:]] if order == "swapped" else names[order]
    expected = np.array([frame[name].to_numpy(float) for name in names])
    table, rows = FrameTable(frame), np.array([7, 3, 30])
    np.testing.assert_array_equal(table.numbers(names).read().values, expected)
    np.testing.assert_array_equal(table.take(rows).numbers(names).read().values, expected[:, rows])


def test_columns_of_two_matrices_are_not_taken_for_a_run_of_one():
    frame = LAYOUTS["two matrices"]()
    names = NAMES[:10] + [f"z{name}" for name in NAMES[10:]]
    close(FrameTable(frame).numbers(names).read().values, frame[names].to_numpy().T, 0)


def test_a_matrix_is_read_where_it_lies():
    frame = one_matrix()
    assert np.shares_memory(FrameTable(frame).numbers(NAMES[3:]).source, frame.to_numpy())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kernel", [False, True])
def test_the_fit_is_that_of_separate_columns_and_leaves_the_frame_alone(layout, kernel):
    frame = LAYOUTS[layout]()
    separate, classes = apart(frame), CLASSES[: len(frame)]
    got, want = (
        nb.naive_bayes(x, classes, kernel=kernel).predict(x, "raw") for x in (frame, separate)
    )
    close(got.to_numpy(), want.to_numpy(), 0)
    np.testing.assert_array_equal(frame.to_numpy(float), separate.to_numpy(float))


def test_wide_data_gives_a_row_the_same_posterior_on_any_number_of_threads():
    x = np.random.RandomState(0).normal(size=(1000, 2500))
    fit = nb.naive_bayes(x, np.arange(1000) % 3)
    with threadpool_limits(1):
        alone = fit.predict(x, "raw")
    with threadpool_limits(3):
        close(fit.predict(x, "raw"), alone, 0)
        close(fit.predict(x[:5], "raw"), alone[:5])
    x[4, [700, 2400]] = np.inf
    with pytest.raises(nb.DataError, match="Predictor 700 is inf in row 4"):
        fit.predict(x)

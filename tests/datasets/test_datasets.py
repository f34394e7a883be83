import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from bayesnb import datasets
from tests.support import close, r_output

IN_R = r_output("datasets_cba") | r_output("datasets_mlbench") | r_output("datasets_klaR")


@pytest.mark.parametrize("name", IN_R)
def test_columns_levels_and_row_order_are_those_of_r(name):
    data = getattr(datasets, name)()
    frame = data.reset_index() if name == "titanic" else data
    assert list(frame.columns) == list(IN_R[name])
    for column, want in IN_R[name].items():
        values = frame[column]
        assert values.isna().sum() == want["missing"]
        if want["levels"]:
            assert list(values.cat.categories) == want["levels"]
            values = values.cat.codes + 1
        close((values * np.arange(1, len(frame) + 1)).sum(), want["checksum"], 1e-6)


def test_titanic_is_a_contingency_table():
    table = datasets.titanic()
    assert table.name == "Freq"
    assert table.index.names == ["Class", "Sex", "Age", "Survived"]
    assert list(table.index.levels[1]) == ["Male", "Female"]
    assert table["3rd", "Female", "Adult", "Yes"] == 76


def test_breast_cancer_is_that_of_scikit_learn():
    data, source = datasets.breast_cancer(), load_breast_cancer()
    close(data.drop(columns="diagnosis"), source.data, 0)
    assert list(data["diagnosis"]) == list(source.target_names[source.target])
    assert list(data["diagnosis"].cat.categories) == ["benign", "malignant"]
    assert all(name.isidentifier() for name in data.columns)


@pytest.mark.parametrize("name", datasets.__all__)
def test_each_call_returns_a_fresh_copy(name):
    load = getattr(datasets, name)
    changed = load()
    before = changed.copy()
    changed.iloc[:] = changed.iloc[::-1].to_numpy()
    assert not changed.equals(before)
    pd.testing.assert_frame_equal(pd.DataFrame(load()), pd.DataFrame(before))

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.families import binned
from tests.catalogue import pieces, varied
from tests.support import close, r_output, reference_data

VOTES = nb.datasets.house_votes84()


@pytest.mark.parametrize("name", ["votes", "votes_other_root", "survey", "quine"])
def test_it_is_bnlearns(name):
    case = r_output("tan")[name]
    data = reference_data(case["data"]).select_dtypes("category").dropna()
    fit = nb.tan(f"{case['response']} ~ .", data, root=case["root"], laplace=0)
    assert dict(fit.parents) == dict(zip(case["child"], case["parent"], strict=True))
    close(fit.predict(data.iloc[case["rows"]], "raw"), case["posterior"])


def test_a_childs_table_is_smoothed_within_each_level_of_its_parent():
    table = nb.tan("Class ~ V3 + V4", VOTES, laplace=2).tables["V4"]
    own = VOTES[VOTES["V3"] == "y"]
    counts = pd.crosstab(own["Class"], own["V4"]) + 2
    close(table["y"], counts.div(counts.sum(axis=1), axis=0))


def test_a_missing_or_unknown_parent_leaves_the_child_its_own_table():
    fit, alone = nb.tan("Class ~ V3 + V4", VOTES), nb.naive_bayes("Class ~ V4", VOTES, laplace=0.5)
    want = alone.predict({"V4": "y"}, "raw")
    close(fit.predict({"V3": None, "V4": "y"}, "raw"), want)
    with pytest.warns(nb.BayesnbWarning, match="'maybe' in 'V3'") as caught:
        close(fit.predict({"V3": "maybe", "V4": "y"}, "raw"), want)
    assert len(caught) == 1


def test_numbers_get_supervised_bins():
    iris = nb.datasets.iris()
    fit = nb.tan("Species ~ .", iris, root="Petal.Width")
    bins = nb.naive_bayes("Species ~ .", iris, family=binned("mdl"), laplace=0.5).tables
    close(fit.tables["Petal.Width"], bins["Petal.Width"], 0)
    assert fit.tables["Sepal.Length"].columns.unique(1).equals(bins["Sepal.Length"].columns)


def test_it_finds_a_dependence_that_naive_bayes_cannot_use():
    data = pd.DataFrame(
        np.random.default_rng(0).choice(["n", "y"], (600, 5)), columns=list("abcde")
    )
    data["y"] = data["b"] != data["d"]
    assert nb.cross_validate("y ~ .", data, 3, 1, method=nb.tan).overall["accuracy"] == 1


def test_sorted_chunks_give_the_same_fit_and_update_keeps_the_tree():
    data = varied(600)
    fit = nb.tan("y ~ .", data)
    chunked = nb.tan("y ~ .", pieces(data.sort_values(["y", "f"]), 50))
    assert dict(chunked.parents) == dict(fit.parents)
    close(chunked.predict(data, "raw"), fit.predict(data, "raw"))
    more = fit.update(varied(200, 3))
    assert (more.nobs, dict(more.parents)) == (800, dict(fit.parents))


def test_a_joint_term_stands_beside_the_tree():
    fit = nb.tan("y ~ joint(x, z) + f + g", varied())
    assert (dict(fit.parents), fit.families["joint(x, z)"]) == ({"g": "f"}, "joint")


def test_a_root_that_is_no_predictor_is_refused():
    with pytest.raises(nb.DataError, match="root is one of the predictors, 'V1', 'V2'; not 'V3'"):
        nb.tan("Class ~ V1 + V2", VOTES, root="V3")

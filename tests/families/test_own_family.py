"""A family that a user adds, from the public names alone."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

import bayesnb as nb
from bayesnb.families import Parametric, Support
from tests.catalogue import pieces, varied
from tests.support import close

DATA = varied(300)
DATA.loc[::17, "z"] = np.nan


class exponential(Parametric):
    support = Support(low=0)

    def parameters(self, mean, sd):
        return {"rate": 1 / mean}

    def log_density(self, x, rate):
        return np.log(rate) - rate * x


@dataclass(frozen=True)
class gaussian(Parametric):
    """Laplace's distribution, under a name that is taken."""

    widen: float = 1

    def parameters(self, mean, sd):
        return {"centre": mean, "scale": sd * self.widen}

    def log_density(self, x, centre, scale):
        return stats.laplace.logpdf(x, centre, scale)


FAMILY = {"z": exponential(), "x": gaussian(2)}
FIT = nb.naive_bayes("y ~ z + x", DATA, family=FAMILY)


def test_it_scores_by_its_density_and_skips_missing_cells():
    fit, means = nb.naive_bayes("y ~ z", DATA, family=exponential), DATA.groupby("y")["z"].mean()
    logs = np.nan_to_num(stats.expon.logpdf(DATA[["z"]], scale=means.to_numpy()))
    close(fit.predict(DATA, "raw"), softmax(logs + np.log(fit.apriori.to_numpy()), axis=1))


def test_it_prints_and_tidies():
    assert "z (exponential)" in repr(FIT)
    tidy = FIT.tidy()
    close(tidy.loc[tidy["parameter"] == "rate", "estimate"], 1 / DATA.groupby("y")["z"].mean())


def test_it_plots_inside_its_support():
    ax = FIT.plot("z").axes[0]
    x, heights = ax.lines[0].get_data()
    rate = FIT.tables["z"].loc["a", "rate"]
    assert x.min() == 0
    close(heights, rate * np.exp(-rate * x))
    assert nb.plot_regions(FIT, DATA).axes[0].get_xlim()[0] < DATA["z"].min()


def test_it_streams_and_cross_validates():
    close(
        nb.naive_bayes("y ~ z + x", pieces(DATA, 40), family=FAMILY).predict(DATA, "raw"),
        FIT.predict(DATA, "raw"),
    )
    folds = np.arange(300) % 3
    want = nb.naive_bayes("y ~ z + x", DATA[folds > 0], family=FAMILY).predict(DATA[::3], "raw")
    close(nb.cross_validate("y ~ z + x", DATA, folds, family=FAMILY).posterior[::3], want)


def test_it_saves_and_takes_no_name_of_ours(tmp_path):
    FIT.save(tmp_path / "own.json")
    for fit in (
        nb.load(tmp_path / "own.json", families=[exponential, gaussian]),
        pickle.loads(pickle.dumps(FIT)),
    ):
        close(fit.predict(DATA, "raw"), FIT.predict(DATA, "raw"), 0)
    nb.naive_bayes("y ~ x", DATA, family="gaussian").save(tmp_path / "ours.json")
    assert list(nb.load(tmp_path / "ours.json").tables["x"]) == ["mean", "sd"]


def test_what_it_cannot_model_is_named():
    with pytest.raises(
        nb.DataError, match="'z' is -1 in row 0. The exponential family needs values from 0"
    ):
        FIT.predict({"z": -1, "x": 0})
    with pytest.raises(nb.DataError, match="no finite rate for 'z' in class 'a'"):
        nb.naive_bayes({"z": [0, 0, 1, 2]}, list("aabb"), family=exponential)

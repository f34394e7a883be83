"""What is loaded is what was saved."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy import sparse

import bayesnb as nb
from bayesnb import r
from tests.catalogue import SPECS, allow_warnings, each_spec, pieces, varied
from tests.storage.labels import LABELS, Colour, labelled
from tests.storage.support import exponential, half
from tests.support import close

DATA, NEW = varied(600), varied(80, seed=5)


@pytest.fixture
def reloaded(tmp_path):
    """Through a pickle and then a file."""

    def reload(fit, **own):
        pickle.loads(pickle.dumps(fit)).save(tmp_path / "fit.json")
        return nb.load(tmp_path / "fit.json", **own)

    return reload


def assert_same(got, want, new):
    assert (type(got), repr(got), got.nobs) == (type(want), repr(want), want.nobs)
    assert_series_equal(got.apriori, want.apriori, check_exact=True)
    assert got.predict(new).equals(want.predict(new))
    for options in {"type": "raw"}, {"type": "log", "threshold": 0.01}:
        assert_frame_equal(*(x.predict(new, **options) for x in (got, want)), check_exact=True)


@each_spec()
@pytest.mark.parametrize("chunked", [False, True])
def test_every_family_bit_for_bit(spec, chunked, reloaded):
    weighted = DATA.assign(w=1 + DATA["z"] / 7)
    fit = spec.fit(pieces(weighted, 170) if chunked else weighted, weights="w")
    assert_same(reloaded(fit), fit, NEW)


@allow_warnings
@pytest.mark.parametrize("family", ["gaussian", "kde", "poisson", "bernoulli", "multinomial"])
def test_many_classes_and_columns_bit_for_bit(family, reloaded):
    random = np.random.default_rng(0)
    x, y = random.poisson(2, (400, 140)), random.integers(12, size=400)
    x = x[:, :9] if family == "kde" else x
    fit = nb.naive_bayes(x, y, family=family, weights=1 + random.random(400))
    assert_same(reloaded(fit), fit, x[:30])


def test_a_condensed_kernel_density_bit_for_bit(reloaded):
    fit = SPECS["kde"].fit(pieces(varied(30_000), 7000))
    assert_same(reloaded(fit), fit, NEW)


@allow_warnings
@pytest.mark.parametrize("kernel", [False, True])
def test_repairs_for_awkward_data(kernel, reloaded):
    data = DATA.assign(flat=1.0, blank=np.nan, z=DATA["z"].mask(DATA["y"] == "a"))
    data["y"] = pd.Categorical(["lone", *data["y"][1:]], ["a", "b", "c", "lone", "unused"])
    fit = nb.naive_bayes("y ~ .", data, kernel=kernel)
    assert_same(reloaded(fit), fit, data[:40])


def test_a_sparse_model(reloaded):
    counts = sparse.random(60, 300, 0.1, random_state=0)
    fit = nb.naive_bayes(counts, np.arange(60) % 3, family="multinomial", laplace=1)
    assert_same(reloaded(fit), fit, counts)


def test_discriminants(reloaded):
    fit = SPECS["lda"].fit(DATA, prior=[1, 2, 3])
    assert_frame_equal(reloaded(fit).scores(NEW), fit.scores(NEW), check_exact=True)


def test_fits_in_r_spelling_keep_their_manners(reloaded):
    e1071 = r.naiveBayes("y ~ x + f", DATA, laplace=1)
    klar = r.NaiveBayes("y ~ x + f", DATA, usekernel=True)
    assert_same(reloaded(e1071), e1071, NEW)
    assert reloaded(e1071).apriori.sum() == len(DATA)
    close(*(r.predict(fit, NEW)["posterior"] for fit in (reloaded(klar), klar)), 0)


@pytest.mark.parametrize("name", [name for name in LABELS if name != "numpy scalars"])
def test_labels_keep_their_type(name, reloaded):
    data = labelled(name)
    fit = nb.naive_bayes("y ~ .", data)
    loaded = reloaded(fit, functions={"Colour": Colour})
    assert list(map(type, loaded.levels)) == list(map(type, fit.levels))
    assert list(map(repr, loaded.levels)) == list(map(repr, fit.levels))
    assert_frame_equal(loaded.tables["f"], fit.tables["f"])
    assert_same(loaded, fit, data)


def test_column_names_keep_their_type(reloaded):
    x = DATA[["x", "z", "f", "g"]].set_axis([0, ("a", 1), "1/0", 2.5], axis=1)
    fit = nb.naive_bayes(x, DATA["y"])
    assert list(reloaded(fit).tables) == [0, ("a", 1), "1/0", 2.5]
    assert_same(reloaded(fit), fit, x)


@pytest.mark.parametrize(
    ("formula", "subset"),
    [("y ~ half(z)", None), ("factor(half(n) > 1) ~ z", None), ("y ~ z", "half(n) < 3")],
)
def test_own_functions_are_saved_by_name(formula, subset, reloaded):
    fit = nb.naive_bayes(formula, DATA, subset=subset)
    with pytest.raises(nb.DataError, match=r"fit.json.*functions=\{'half': half\}"):
        reloaded(fit)
    loaded = reloaded(fit, functions={"half": half, "unused": print})
    assert_same(loaded.update(NEW), fit.update(NEW), NEW)


def test_own_families_are_saved_by_name_and_fields(reloaded):
    fit = nb.naive_bayes("y ~ z + n", DATA, family={"z": exponential(2.0), "n": exponential()})
    with pytest.raises(nb.DataError, match=r"fit.json.*families=\[exponential\]"):
        reloaded(fit)
    assert_same(reloaded(fit, families=[exponential]).update(NEW), fit.update(NEW), NEW)


def test_an_own_family_with_one_of_our_names_is_kept_apart(reloaded, tmp_path):
    class gaussian(exponential):
        pass

    fit = nb.naive_bayes("y ~ z + x", DATA, family={"z": gaussian()})
    fit.save(tmp_path / "own.json")
    assert_same(nb.load(tmp_path / "own.json", families=[gaussian]), fit, NEW)
    ours = nb.naive_bayes("y ~ z + x", DATA)
    assert_same(reloaded(ours, families=[gaussian]), ours, NEW)


@pytest.mark.parametrize("own", [{"functions": [half]}, {"families": ["exponential"]}])
def test_own_code_in_the_wrong_form(own, reloaded):
    with pytest.raises(TypeError, match=f"as in {next(iter(own))}="):
        reloaded(SPECS["gaussian"].fit(DATA), **own)


@each_spec()
def test_update_after_load(spec, reloaded):
    first = spec.fit(DATA[:300].assign(w=2), weights="w", subset="n < 7")
    more = DATA[300:].assign(w=3)
    assert_same(reloaded(first).update(more), first.update(more), NEW)


def test_saving_again_gives_the_same_bytes(tmp_path):
    SPECS["learned_terms"].fit(DATA).save(tmp_path / "first.json")
    nb.load(str(tmp_path / "first.json")).save(str(tmp_path / "second.json"))
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()


@each_spec()
def test_many_classes_come_back_bit_for_bit(spec, tmp_path):
    """NumPy adds eight or more numbers in an order that depends on the array's layout."""
    data = varied(3000).assign(y=np.arange(3000) % 20)
    fit = spec.fit(data)
    fit.save(tmp_path / "model.json")
    assert nb.load(tmp_path / "model.json").predict(data, "log").equals(fit.predict(data, "log"))

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from bayesnb.display.text import number_texts
from tests.catalogue import allow_warnings, varied

pytestmark = allow_warnings


def forms(fit):
    return str(fit), fit._repr_html_(), fit.summary().as_text()


@pytest.mark.parametrize(("n_classes", "n_levels"), [(2, 16), (2, 41), (19, 7), (19, 24)])
def test_every_level_and_class_is_shown_within_the_page(n_classes, n_levels):
    rows = np.arange(2000)
    data = {"y": [f"class-{x:02}" for x in rows % n_classes]}
    data["f"] = [f"some-level-{x:02}" for x in rows // 3 % n_levels]
    fit = nb.naive_bayes("y ~ f", data)
    for text in forms(fit):
        assert all(label in text for label in {*data["y"], *data["f"]})
    lines = str(fit).splitlines()
    assert max(map(len, lines)) <= 100
    assert not any(line.endswith("\\") or "..." in line for line in lines)


def test_a_turned_table_keeps_its_numbers():
    fit = nb.naive_bayes("y ~ f", {"y": list("aab") * 40, "f": [f"v{i % 17}" for i in range(120)]})
    (line,) = (x for x in str(fit).splitlines() if x.startswith("v12 "))
    assert list(map(float, line.split()[1:])) == pytest.approx(fit.tables["f"]["v12"], abs=1e-6)


def test_of_very_many_levels_those_that_separate_the_classes_are_shown():
    levels = [f"v{i % 200:03}" for i in range(4000)] + ["v150"] * 300
    for text in forms(nb.naive_bayes({"f": levels}, [0] * 2000 + [1] * 2300)):
        assert "v150" in text
        assert "the 20 of 200 levels that best separate" in text


def test_a_weighted_fit_lists_its_strongest_terms_first():
    data = varied(900).assign(same=1.0, strong=lambda d: (d["y"] == "a") * 4 + d["n"] / 3)
    fit = nb.naive_bayes("y ~ same + g + x + strong", data, calibrate=True)
    for text in forms(fit):
        assert text.index("strong (gaussian)") < text.index("x (gaussian)")
        assert "1 of weight 0" in text
        assert "same (gaussian)" not in text


def test_a_childs_table_names_its_parent():
    for text in forms(nb.tan("Survived ~ .", nb.datasets.titanic())):
        assert "Sex (categorical, given Class)" in text
        assert "Crew, Female" in text


def test_a_long_label_is_printed_whole():
    label = "answered yes to the first question, and no to the second, third and fourth of them"
    text = str(nb.naive_bayes({"f": pd.Series([label, label.upper()] * 2)}, list("aabb")))
    assert all(word in text for word in label.split())
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize(
    ("values", "want"),
    [
        ([0, 250000, -500000.0], ["0", "250,000", "-500,000"]),
        ([1990, 2000], ["1990", "2000"]),
        ([0.1 + 0.2, 23.5000001], ["0.3", "23.5"]),
        ([1.00011, 1.00012], ["1.00011", "1.00012"]),
        ([0, 2e-9], ["0", "2e-9"]),
        ([-0.5, 20000], ["-0.5", "20,000"]),
    ],
)
def test_numbers_have_the_digits_that_tell_them_apart(values, want):
    assert number_texts(values) == want


def test_a_curve_of_evidence_is_printed_in_brief_with_its_ends():
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    y = random.random(3000) < 1 / (1 + np.exp(-3 * x))
    fit = nb.auto_bayes({"x": np.where(y & (random.random(3000) < 0.3), np.nan, x)}, y)
    table, text = fit.tables["x"], str(fit)
    assert f"8 of {table.shape[1] - 1} bins" in text
    for cell in table.columns[[0, -2, -1]]:
        assert str(cell) in text
        assert f"{table[cell].iloc[0]:.2f}" in text

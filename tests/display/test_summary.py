"""`summary` in each format, and `tidy` against pandas and scikit-learn."""

import csv
import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from statsmodels.iolib.summary import Summary

import bayesnb as nb
from tests.support import close, mixed

IRIS = nb.datasets.iris()
LABELS = ["<b>", "a_b", "50%", "$", "R&D, {x}", "[1]", "\\input", "~^#", "a--b"]


def awkward_summary():
    data = pd.DataFrame({label: pd.Categorical(LABELS[:6] * 3, LABELS[:6]) for label in LABELS})
    return nb.naive_bayes(data, pd.Series(LABELS * 2, name="<i>y_1")).summary()


def words(columns):
    random = np.random.default_rng(0)
    cells = random.integers(60, size=5000), random.integers(columns, size=5000)
    return sparse.csr_array((np.ones(5000), cells), shape=(60, columns)), np.arange(60) % 3


def estimates(tidy, term, columns="parameter"):
    rows = tidy[tidy["term"] == term]
    return rows.pivot(index="class", columns=columns, values="estimate")


def test_text_has_the_call_the_classes_and_the_parameters():
    summary = nb.naive_bayes("Survived ~ Sex", nb.datasets.titanic()).summary()
    assert isinstance(summary, Summary)
    lines = [line.split() for line in str(summary).splitlines()]
    assert ["Call:", "naive_bayes('Survived", "~", "Sex',", "data)"] in lines
    assert ["Total", "weight:", "2,201"] in lines
    assert ["No", "1,490", "0.6770"] in lines
    assert ["Yes", f"{367 / 711:.4f}", f"{344 / 711:.4f}"] in lines
    assert repr(pickle.loads(pickle.dumps(summary))) == str(summary)


def test_labels_stay_text_in_html():
    root = ElementTree.fromstring(f"<div>{awkward_summary()._repr_html_()}</div>")
    assert {x.tag for x in root.iter()} == {"div", "table", "caption", "tr", "th", "td", "span"}
    texts = {"".join(element.itertext()) for element in root.iter()}
    assert {*LABELS, *(f"{label} (categorical)" for label in LABELS), "<i>y_1"} <= texts
    assert {element.tag for element in root.iter() if "$" in (element.text or "")} == {"span"}


def test_labels_stay_text_in_latex():
    latex = awkward_summary().as_latex()
    for escaped in (
        r"\textless{}b\textgreater{}",
        r"a\_b",
        r"50\%",
        r"\$",
        r"R\&D, \{x\}",
        "{[}1]",
        r"\textbackslash{}input",
        r"\textasciitilde{}\textasciicircum{}\#",
        "a-{}-b",
    ):
        assert f"\n{escaped} & " in latex
        assert rf"\textbf{{{escaped} (categorical)}}" in latex


def test_labels_stay_text_in_text_and_csv():
    summary = awkward_summary()
    assert all(f"\n{label} " in summary.as_text() for label in LABELS)
    assert set(LABELS) <= {row[0] for row in csv.reader(io.StringIO(summary.as_csv())) if row}


def test_csv_holds_no_formula_and_whole_numbers():
    labels = ["=1+1", " @SUM(A1)", "+x", "-2+3", "-1"]
    data = {"y": labels * 2, "=x": np.arange(10) / 7, "n": 20_995}
    summary = nb.naive_bayes("y ~ `=x`", data, weights="n").summary()
    text = pickle.loads(pickle.dumps(summary)).as_csv()
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(text)) if row}
    assert {"'=1+1", "' @SUM(A1)", "'+x", "'-2+3", "-1", "'=x (gaussian)"} <= set(rows)
    assert rows["Total weight:"] == ["209950"]
    assert float(rows["-1"][0]) == pytest.approx(6.5 / 7, abs=1e-12)


@pytest.mark.parametrize(
    ("family", "note"),
    [("bernoulli", "49,990 more terms"), ("multinomial", "20 of 50,000 columns")],
)
def test_wide_models_are_short(family, note):
    text = nb.naive_bayes(*words(50_000), family=family, laplace=1).summary().as_text()
    assert note in text
    assert len(text.splitlines()) < 120
    assert max(map(len, text.splitlines())) <= 100


def test_many_classes_are_cut_short():
    fit = nb.naive_bayes({"x": np.arange(600.0)}, np.arange(600) % 200)
    assert fit.summary().as_text().count("180 more rows") == 2


def test_lda_shows_its_discriminants():
    text = nb.lda("Species ~ .", IRIS).summary().as_text()
    assert all(part in text for part in ("Group means", "2.8105", "Proportion of trace", "0.9912"))


def test_tidy_has_every_family_of_numbers_and_factors():
    data = mixed(300).assign(k=lambda d: d["z"], b=lambda d: d["z"])
    family = {"z": "lognormal", "n": "poisson", "k": nb.families.kde(bw=0.4)}
    fit = nb.naive_bayes("y ~ .", data, family=family | {"b": nb.families.binned([0, 4, 99])})
    tidy, by_class = fit.tidy(), data.groupby("y")
    assert list(tidy)[:6] == ["term", "family", "class", "parameter", "level", "estimate"]
    assert list(tidy["term"].unique()) == ["(prior)", *"xznfkb"]
    assert dict(zip(tidy["term"][3:], tidy["family"][3:], strict=True)) == dict(fit.families)
    close(estimates(tidy, "(prior)")["probability"], by_class.size() / 300)
    close(estimates(tidy, "x")[["mean", "sd"]], by_class["x"].agg(["mean", "std"]))
    logs = np.log(data["z"]).groupby(data["y"]).agg(["mean", "std"])
    close(estimates(tidy, "z")[["meanlog", "sdlog"]], logs)
    close(estimates(tidy, "n")["lambda"], by_class["n"].mean())
    close(estimates(tidy, "k")[["n", "bw"]], [[n, 0.4] for n in by_class.size()])
    for term, levels in (("f", data["f"]), ("b", data["b"] > 4)):
        close(estimates(tidy, term, "level"), pd.crosstab(data["y"], levels, normalize="index"))
    assert all(f"{x} ({name})" in str(fit.summary()) for x, name in fit.families.items())


def test_tidy_word_probabilities():
    x, y = words(50_000)
    tidy = nb.naive_bayes(x, y, family="bernoulli", laplace=1).tidy()
    present = tidy[tidy["level"] == 1]
    assert present["term"].iloc[-1] == 49_999
    want = np.exp(BernoulliNB().fit(x, y).feature_log_prob_)
    close(present["estimate"], want.T.ravel())
    tidy = nb.naive_bayes(x, y, family="multinomial", laplace=1).tidy()
    close(tidy["estimate"][3:], np.exp(MultinomialNB().fit(x, y).feature_log_prob_).ravel())


@pytest.mark.parametrize(
    ("method", "term"), [(nb.lda, "lda"), (nb.qda, "qda"), (nb.naive_bayes, "joint(z, n)")]
)
def test_tidy_means_and_covariances(method, term):
    data = mixed(300)
    fit = method("y ~ joint(z, n)" if method is nb.naive_bayes else "y ~ z + n", data)
    got, by_class = estimates(fit.tidy(), term), data.groupby("y")
    want = np.array([rows["z"].cov(rows["n"]) for _, rows in by_class])
    if method is nb.lda:
        want[:] = np.average(want, weights=by_class.size() - 1)
    close(got[["mean(z)", "cov(z, n)"]], np.column_stack([by_class["z"].mean(), want]))


@pytest.mark.filterwarnings("ignore::bayesnb.BayesnbWarning")
@pytest.mark.parametrize("kernel", [False, True])
def test_an_empty_class_and_terms_without_evidence(kernel):
    data = IRIS[50:].assign(constant=1.0, blank=np.nan, no_level=pd.Categorical([None] * 100))
    fit = nb.naive_bayes("Species ~ .", data, kernel=kernel)
    tidy = fit.tidy()
    assert tidy.loc[tidy["class"] == "setosa", ["term", "estimate"]].to_numpy().tolist() == [
        ["(prior)", 0]
    ]
    assert list(estimates(tidy, "Petal.Width").index) == ["versicolor", "virginica"]
    assert "(no evidence)" in fit.summary().as_html()

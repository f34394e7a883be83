"""Each guard's remedy, followed through to a fit, in each form of call."""

import ast
import io
import re

import numpy as np
import pandas as pd
import pytest

import bayesnb as nb
from tests.support import close

IRIS = nb.datasets.iris().astype({"Species": str})
CSV = IRIS.to_csv(index=False)
CLEAN = nb.naive_bayes("Species ~ .", IRIS).predict(IRIS, "raw")
CALLS = {
    "formula": lambda d: nb.naive_bayes("Species ~ .", d),
    "x, y": lambda d: nb.naive_bayes(d.drop(columns="Species"), d["Species"]),
    "lda": lambda d: nb.lda(d.drop(columns="Species"), d["Species"].array),
    "folds": lambda d: nb.cross_validate("Species ~ .", d, folds=2, seed=1),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def refusal(call, *arguments, **options):
    with pytest.raises(nb.DataError) as caught:
        call(*arguments, **options)
    return str(caught.value)


def reading_options(message):
    found = re.findall(
        r"(sep|header|decimal|na_values|skip\w+space)=('.+?'|True|\d+|\[.*?\])", message
    )
    return {name: ast.literal_eval(value) for name, value in found}


def with_marks(*marks):
    cells = IRIS["Sepal.Length"].astype(str).to_numpy(object)
    cells[::4] = np.resize(marks, len(cells[::4]))
    return IRIS.assign(**{"Sepal.Length": cells})


FILES = {
    "semicolons": (CSV.replace(",", ";"), {}),
    "tabs": (CSV.replace(",", "\t"), {}),
    "spaces": (CSV.replace(",", " "), {}),
    "space after the comma": (CSV.replace(",", ", "), {}),
    "title": ("Iris data\n" + CSV, {}),
    "titles and a gap": ("Iris data,,,,\nAnderson,,,,\n\n" + CSV, {}),
    "title and semicolons": ("Iris data\n" + CSV.replace(",", ";"), {}),
    "header not read": (CSV, {"header": None}),
    "decimal comma": (IRIS.to_csv(index=False, sep=";", decimal=","), {"sep": ";"}),
}


@pytest.mark.parametrize(("text", "options"), FILES.values(), ids=FILES)
def test_reading_again_as_told_gives_the_clean_fit(text, options):
    told = reading_options(refusal(CALLS["formula"], read(text, **options)))
    close(CALLS["formula"](read(text, **options | told)).predict(IRIS, "raw"), CLEAN)


@each_call
@pytest.mark.parametrize("marks", [["ND"], ["\uff15"], ["<0.5"], ["ND", "<0.5", ">9", "BDL", "?"]])
def test_numbers_with_many_marks(call, marks):
    data = with_marks(*marks)
    told = reading_options(refusal(call, data))
    assert sorted(told["na_values"]) == sorted(marks)
    mended = read(data.to_csv(index=False), **told)
    assert CALLS["formula"](mended).families["Sepal.Length"] == "gaussian"


@pytest.mark.parametrize("dtype", [str, bytes])
def test_more_marks_than_can_be_listed(dtype):
    data = with_marks(*(f"<{i}" for i in range(9)))
    data["Sepal.Length"] = data["Sepal.Length"].to_numpy(dtype).astype(object)
    assert "pd.to_numeric(..., errors='coerce')" in refusal(CALLS["x, y"], data)
    data["Sepal.Length"] = pd.to_numeric(data["Sepal.Length"], errors="coerce")
    assert CALLS["x, y"](data).families["Sepal.Length"] == "gaussian"


DAYS = pd.date_range("2020", periods=15).strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize("levels", [DAYS, [f"{i}.5" for i in range(15)]])
def test_each_way_to_declare_a_factor(levels):
    data = IRIS.assign(**{"a b": levels * 10})
    terms = re.search(r"after '\.', (.*)\.$", refusal(CALLS["formula"], data))[1]
    assert "factor(" not in (message := refusal(CALLS["x, y"], data))
    assert "Categorical" in message
    fits = [
        nb.naive_bayes(f"Species ~ . {terms}", data),
        nb.naive_bayes("Species ~ .", data, family={"a b": "categorical"}),
        CALLS["x, y"](data.astype({"a b": "category"})),
    ]
    assert [list(fit.tables.values())[-1].shape for fit in fits] == [(3, 15)] * 3


def test_digits_are_codes_if_padded_or_chosen():
    data = IRIS.assign(code=[str(90 + i % 15) for i in range(150)])
    assert "factor(code)" in refusal(CALLS["formula"], data)
    for chosen in (CALLS["x, y"], lambda d: nb.naive_bayes("Species ~ code", d)):
        with pytest.warns(nb.BayesnbWarning, match="digits as text.*'code'"):
            assert chosen(data).tables["code"].shape == (3, 15)
    padded = data.assign(code=data["code"].str.zfill(3))
    assert CALLS["formula"](padded).tables["code"].shape == (3, 15)


@each_call
@pytest.mark.parametrize("stray", ["setosa.", " setosa", "setosa\u200b", "?"])
@pytest.mark.parametrize("convert", [str, str.encode])
@pytest.mark.filterwarnings("ignore:Rows with a missing response")
def test_stray_labels_are_replaced_as_told_or_declared(call, stray, convert):
    labels = IRIS["Species"].mask(IRIS.index < 20, stray)
    data = IRIS.assign(Species=list(map(convert, labels)))
    message = refusal(call, data)
    assert "factor(" not in message or call is CALLS["formula"]
    told = ast.literal_eval(re.search(r"\.replace\((\{.*?\})\)", message)[1])
    assert len(CALLS["x, y"](data.replace(told)).levels) == 3
    call(data.astype({"Species": "category"}))


def test_a_measurement_as_y_is_cut_as_told():
    x, y = IRIS[["Petal.Width"]], IRIS["Sepal.Length"]
    assert "pd.cut(y, 3)" in refusal(nb.naive_bayes, x, y)
    assert len(nb.naive_bayes(x, pd.cut(y, 3)).levels) == 3


def test_a_model_of_a_matrix_says_how_to_give_it_a_frame():
    x = IRIS.iloc[:, :4]
    fit = nb.naive_bayes(x.to_numpy(), IRIS["Species"])
    assert ".to_numpy()" in refusal(fit.predict, x)
    close(fit.predict(x.to_numpy(), "raw"), CLEAN)


def test_row_numbers_as_subset():
    rows = np.arange(0, 150, 3)
    message = refusal(nb.naive_bayes, "Species ~ .", IRIS, subset=rows)
    want = CALLS["formula"](IRIS.iloc[rows]).predict(IRIS, "raw")
    for remedy in ("pd.Index(rows)", "np.isin(range(n), rows)"):
        assert remedy in message
        subset = eval(remedy, globals(), {"rows": rows, "n": 150})
        close(nb.naive_bayes("Species ~ .", IRIS, subset=subset).predict(IRIS, "raw"), want)

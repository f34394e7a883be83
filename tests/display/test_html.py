from html.parser import HTMLParser

import pytest

import bayesnb as nb
from tests.catalogue import SPECS, allow_warnings, varied

pytestmark = allow_warnings
HOSTILE = "<script>$a$ & \\(b\\)</script>"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.open, self.tags, self.texts, self.styles = [], set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)
        self.tags.add(tag)
        self.styles += dict(attributes).get("style", "") * (tag != "span") + ";"

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        self.texts.append(text)


def results():
    data = varied().replace({"y": {"a": HOSTILE}, "f": {"p": HOSTILE}})
    yield from ((name, spec.fit(data)) for name, spec in SPECS.items())
    data = data.rename(columns={"z": HOSTILE})
    fit = nb.naive_bayes("y ~ .", data)
    yield "tables", fit.tables
    yield "confusion", nb.confusion_matrix(fit.predict(data), data["y"])
    yield "roc", nb.roc(fit.predict(data, "raw"), data["y"], HOSTILE)
    yield "cross-validation", nb.cross_validate("y ~ .", data, seed=0)
    yield "tuning", nb.tune("y ~ .", data, {"family": [{HOSTILE: "kde"}]}, seed=0)
    yield "assumptions", nb.check_assumptions(fit, data.assign(x=data[HOSTILE]))
    yield "klaR's prediction", nb.r.predict(nb.r.NaiveBayes("y ~ .", data), data)
    yield "densities", nb.naive_bayes("y ~ x", data, kernel=True).tables["x"]


@pytest.fixture(scope="module")
def pages():
    return {name: Page(result._repr_html_()) for name, result in results()}


def test_users_text_stays_text(pages):
    for name, page in pages.items():
        assert not page.open, name
        assert "script" not in page.tags, name
        assert "<script>$a$ & " in "".join(page.texts), name
        assert all(text.count("$") < 2 for text in page.texts), name


def test_no_colour_is_fixed_that_a_theme_would_clash_with(pages):
    for name, page in pages.items():
        rules = {x for x in page.styles.split(";") if x.startswith(("color", "background"))}
        assert rules <= {"color:inherit", "background:none"}, name


def test_many_classes_and_levels_are_cut_short():
    data = {"y": [i % 300 for i in range(9000)], "f": [f"v{i % 701}" for i in range(9000)]}
    source = nb.naive_bayes("y ~ f", data)._repr_html_()
    assert len(source) < 30_000
    assert "more rows and" in source

"""words(), with scikit-learn as the reference."""

import pickle
from unittest import mock

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import snowballstemmer
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline

import bayesnb as nb
from bayesnb.core import limits
from bayesnb.formula import splitting
from bayesnb.formula.words import words
from tests.support import close

BOOKS = nb.datasets.austen().astype({"book": str})
TRAIN, TEST = BOOKS[::3], BOOKS[1::15]
FAMILIES = ["multinomial", "bernoulli", "complement"]
PIECES = [*"aZ_9 .'\0\n-ΣσİßК字’́\ud800😀", "abcdefgh", "ijklmnopqrstuvwx", "ΟΔΟΣ"]


def fitted(term="words(text)", data=TRAIN, **options):
    return nb.naive_bayes(f"book ~ {term}", data, **{"laplace": 1} | options)


def raw(fit, data=TEST):
    return fit.predict(data, "raw")


@settings(max_examples=500)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=6),
    st.integers(1, 3),
    st.sampled_from([1, 3, 256]),
)
def test_words_and_phrases_are_those_of_count_vectorizer_in_any_script(texts, longest, many):
    with mock.patch.object(splitting, "_MANY_PIECES", many):
        found = words(np.array(texts, dtype=object), ngrams=float(longest))
    analyse = CountVectorizer(ngram_range=(1, longest)).build_analyzer()
    got = [sorted(found.words[found[slice(i, i + 1)].codes]) for i in range(len(texts))]
    assert got == [sorted(analyse(text)) for text in texts]
    assert len(set(found.words)) == len(found.words)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    want = raw(fitted())
    monkeypatch.setattr(splitting, "_BLOCK_CHARACTERS", 5000)
    monkeypatch.setattr("bayesnb.families.bag_of_words._BLOCK_WORDS", 500)
    close(raw(fitted()), want)


def stemmed(text):
    found = CountVectorizer(stop_words=["having"]).build_analyzer()(text)
    return snowballstemmer.stemmer("english").stemWords(found)


@pytest.mark.parametrize(
    ("options", "family", "vectorizer", "peer"),
    [
        ("", None, {}, MultinomialNB),
        (", min_docs = 3", "bernoulli", {"min_df": 3}, BernoulliNB),
        (
            ", 2, 2, ['The', 'of']",
            None,
            {"min_df": 2, "ngram_range": (1, 2), "stop_words": ["the", "of"]},
            MultinomialNB,
        ),
        (", ngrams = 2:3", "bernoulli", {"ngram_range": (2, 3)}, BernoulliNB),
        (", stop = c('having'), stem = 'english'", None, {"analyzer": stemmed}, MultinomialNB),
        (", min_docs = 2", "complement", {"min_df": 2}, ComplementNB),
    ],
)
def test_posteriors_are_scikit_learn_s(options, family, vectorizer, peer):
    data, term = TRAIN[::2][20:], f"words(text{options})"
    want = make_pipeline(CountVectorizer(**vectorizer), peer()).fit(data["text"], data["book"])
    fit = fitted(term, data, family=family, prior="uniform" if family == "complement" else None)
    close(raw(fit), want.predict_proba(TEST["text"]))
    assert list(fit.tables[term]) == list(want[0].get_feature_names_out())


@pytest.mark.parametrize("family", FAMILIES)
def test_every_path_gives_one_model(family, tmp_path):
    term = "words(text, min_docs = 3)"
    right, options = f"{term} + log(nchar(text))", {"family": {term: family}}
    data = TRAIN.assign(text=TRAIN["text"].mask(np.arange(len(TRAIN)) < 45))
    fit = fitted(right, data, **options)
    fit.save(tmp_path / "fit.json")
    others = [
        fitted(right, (data[i : i + 40] for i in range(0, len(data), 40)), **options),
        fitted(right, dd.from_pandas(data, 3), **options),
        fitted(right, data[:130], **options).update(data[130:]),
        fitted(right, data.astype({"text": "category"}), **options),
        nb.load(tmp_path / "fit.json"),
        pickle.loads(pickle.dumps(fit)),
    ]
    for other in others:
        close(raw(other), raw(fit))
        pd.testing.assert_frame_equal(other.tables[term], fit.tables[term])


@pytest.mark.parametrize("family", FAMILIES)
def test_weights_are_repeated_rows(family):
    weights = np.arange(len(TRAIN)) % 3
    repeated = fitted("words(text, 4)", TRAIN.loc[TRAIN.index.repeat(weights)], family=family)
    close(raw(fitted("words(text, 4)", family=family, weights=weights)), raw(repeated))


def test_cross_validation_leaks_no_vocabulary():
    folds, formula = np.arange(len(TRAIN)) % 3, "book ~ words(text, min_docs = 2)"
    held = nb.cross_validate(formula, TRAIN, folds, laplace=1).posterior
    close(held[folds == 1], raw(fitted(formula[7:], TRAIN[folds != 1]), TRAIN[folds == 1]))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_missing_text_is_skipped_and_unknown_words_are_ignored(family):
    fit = fitted(family=family, laplace=0)
    got = raw(fit, {"text": [None, "", "qqq zzz", 4711, "Emma", "Emma qqq"]}).to_numpy()
    close(got[0], fit.apriori)
    close(got[[2, 3, 5]], got[[1, 1, 4]])
    close(raw(fit, {"text": np.nan}), [fit.apriori])


def test_several_terms_add_up():
    def split(data):
        return data.assign(start=data["text"].str[:60], end=data["text"].str[60:])

    both, *each = (
        fitted(right, split(TRAIN), prior="uniform").predict(split(TEST), "log")
        for right in ("words(start) + words(end)", "words(start)", "words(end)")
    )
    close(np.exp(both), softmax(sum(each), axis=1))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("calibrate", [False, True])
def test_an_explanation_has_a_row_for_each_word(family, calibrate):
    fit = fitted("nchar(text) + words(text)", family={"words(text)": family}, calibrate=calibrate)
    new = pd.DataFrame({"text": ["Emma, dear Emma, qqq", None, "Darcy"]}, list("abc"))
    parts = fit.explain(new, detail=True)
    absent = ["(absent)"] * (family == "bernoulli")
    assert list(parts.loc["a"].index.get_level_values("word")) == ["", "", "dear", "emma", *absent]
    close(parts.loc["a"].groupby("term", sort=False).sum(), fit.explain(new).loc["a"])
    close(softmax(parts.groupby("row").sum(), axis=1), raw(fit, new))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("dense", [False, True])
def test_a_named_matrix_is_explained_as_its_text_is(family, dense):
    vectorizer = CountVectorizer(min_df=5).fit(TRAIN["text"])
    x, new = (vectorizer.transform(data["text"]) for data in (TRAIN, TEST[:3]))
    x, new = (x.toarray(), new.toarray()) if dense else (x, new)
    names = vectorizer.get_feature_names_out()
    fit = nb.naive_bayes(x, TRAIN["book"], family=family, laplace=1, feature_names=names)
    want = fitted("words(text, 5)", family=family).explain(TEST[:3], detail=True)
    got = fit.explain(new, detail=True)
    close(got, want)
    assert list(got.index.get_level_values("word")) == list(want.index.get_level_values("word"))


def test_a_vocabulary_without_words_gives_no_evidence():
    with pytest.warns(nb.BayesnbWarning, match="No word is in enough texts"):
        fit = fitted("words(text, min_docs = 9999)")
    close(raw(fit, TEST[:1]), [fit.apriori])
    assert "no evidence" in repr(fit)


def test_the_vocabulary_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "WORDS", 2000)
    for data in (TRAIN, [TRAIN[i : i + 50] for i in range(0, 500, 50)]):
        with pytest.raises(nb.DataError, match="Too many different words"):
            fitted(data=data)


@pytest.mark.parametrize(
    ("right", "options", "remedy"),
    [
        ("words(text, stop = 'english')", {}, "list of words"),
        ("words(text, stem = 'klingon')", {}, "'english'"),
        ("words(text, min_docs = 0.1)", {}, "whole number"),
        ("words(text, ngrams = 0)", {}, "most words in a phrase"),
        ("log(words(text))", {}, "term of its own"),
        ("words(text):factor(nchar(text))", {}, "term of its own"),
        ("words(text)", {"family": {"words(text)": "poisson"}}, "'complement'"),
        ("text", {"family": {"text": "multinomial"}}, r"write words\(text\)"),
        ("text", {"family": "multinomial"}, r"write words\(x\)"),
        (".", {}, r"write words\(text\)"),
    ],
)
def test_refusals_give_a_remedy(right, options, remedy):
    with pytest.raises(nb.DataError, match=remedy):
        fitted(right, **options)


def test_a_family_for_words_that_also_takes_numbers_says_so():
    with pytest.warns(nb.BayesnbWarning, match=r"took the numbers in 'nchar\(text\)'"):
        fitted("words(text) + nchar(text)", family="complement")


def test_counts_that_lack_a_word_get_a_remedy_that_works():
    training = pd.DataFrame({"free": [3, 1, 0, 1], "agenda": [0, 1, 2, 1]})
    fit, new = nb.naive_bayes(training, list("sshh"), family="multinomial"), training[["free"]]
    with pytest.raises(nb.DataError, match=r"reindex\(columns=training.columns, fill_value=0\)"):
        fit.predict(new)
    assert fit.predict(new.reindex(columns=training.columns, fill_value=0))[0] == "s"


@pytest.mark.parametrize(
    ("x", "names", "cause"),
    [(np.eye(2), ["a"], "1 names"), (np.eye(2), ["a", "a"], "2 columns named"),
     (np.eye(2), {"b": 1, "a": 0}, "in order"), (pd.DataFrame(np.eye(2)), ["a", "b"], "their own")],
)  # fmt: skip
def test_feature_names_are_checked(x, names, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        nb.naive_bayes(x, ["p", "q"], family="multinomial", feature_names=names)


def test_importance_ranks_each_word_as_a_flag_for_it():
    flag = TRAIN["text"].str.contains(r"(?i)\bemma\b")
    ranking = nb.importance("book ~ words(text, 20) + emma", TRAIN.assign(emma=flag))
    close(ranking.loc["words(text, 20): emma"], ranking.loc["emma"])


@pytest.mark.parametrize("family", FAMILIES)
def test_counts_may_be_computed(family):
    data = pd.DataFrame({"y": list("sshh"), "a": [9, 1, 0, 1], "b": [0, 1, 2, 1]})
    fit = nb.naive_bayes("y ~ sqrt(a) + b", data, family=family)
    plain = data.assign(a=np.sqrt(data["a"]))
    close(raw(fit, data), raw(nb.naive_bayes("y ~ a + b", plain, family=family), plain))


def test_auto_bayes_weighs_the_words(tmp_path):
    fit = nb.auto_bayes("book ~ words(text, min_docs = 2) + nchar(text)", TRAIN)
    assert (fit.predict(TEST) == TEST["book"]).mean() > 0.5
    close(softmax(fit.explain(TEST, detail=True).groupby("row").sum(), axis=1), raw(fit))
    fit.save(tmp_path / "fit.json")
    close(raw(nb.load(tmp_path / "fit.json")), raw(fit))

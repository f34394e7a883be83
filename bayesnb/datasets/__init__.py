"""Classic data sets, with R's column names and level order. Each call returns a fresh copy."""

from __future__ import annotations

import pandas as pd

from bayesnb.datasets.files import read_dataset

__all__ = [
    "austen",
    "breast_cancer",
    "german_credit",
    "house_votes84",
    "iris",
    "mushrooms",
    "penguins",
    "titanic",
]


def iris() -> pd.DataFrame:
    """Sepals and petals, in centimetres, of 50 flowers from each of three iris species.

    Returns
    -------
    pandas.DataFrame
        150 rows: four measurements and ``Species``.

    Notes
    -----
    Source: ``iris`` in R's datasets package.
    Credit: collected by Edgar Anderson (1935); published by R. A. Fisher (1936), The use of
    multiple measurements in taxonomic problems, Annals of Eugenics 7, 179-188.
    Licence: distributed as part of R, under GPL-2 or GPL-3.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.iris().head(2)
       Sepal.Length  Sepal.Width  Petal.Length  Petal.Width Species
    0           5.1          3.5           1.4          0.2  setosa
    1           4.9          3.0           1.4          0.2  setosa
    """
    return read_dataset("iris")


def titanic() -> pd.Series[int]:
    """The 2,201 people aboard the Titanic, as a contingency table.

    Returns
    -------
    pandas.Series
        32 counts named ``Freq``, indexed by ``Class``, ``Sex``, ``Age`` and ``Survived``. The
        first varies fastest, so ``reset_index()`` gives R's ``as.data.frame(Titanic)``.

    Notes
    -----
    Source: ``Titanic`` in R's datasets package.
    Credit: collected by the British Board of Trade; compiled by Robert J. MacG. Dawson (1995),
    The 'Unusual Episode' data revisited, Journal of Statistics Education 3.
    Licence: distributed as part of R, under GPL-2 or GPL-3.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.titanic().groupby("Survived", observed=True).sum().to_dict()
    {'No': 1490, 'Yes': 711}
    """
    return read_dataset("titanic").set_index(["Class", "Sex", "Age", "Survived"])["Freq"]


def house_votes84() -> pd.DataFrame:
    """The party of each member of the 1984 US House of Representatives, and 16 key votes.

    Returns
    -------
    pandas.DataFrame
        435 rows: ``Class``, and the votes ``V1`` to ``V16``, each "n", "y" or missing.

    Notes
    -----
    Source: ``HouseVotes84`` in the R package mlbench, from the UCI Machine Learning Repository
    (doi:10.24432/C5C01P).
    Credit: Congressional Quarterly Almanac, volume XL (1985); donated by Jeff Schlimmer;
    converted to R by Friedrich Leisch.
    Licence: CC BY 4.0 at UCI; mlbench is under GPL-2.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.house_votes84().iloc[:3, :4]
            Class   V1 V2 V3
    0  republican    n  y  n
    1  republican    n  y  n
    2    democrat  NaN  y  y
    """
    return read_dataset("house_votes84")


def penguins() -> pd.DataFrame:
    """Size and sex of adult penguins of three species near Palmer Station, Antarctica.

    Returns
    -------
    pandas.DataFrame
        344 rows, some incomplete: ``species``, ``island``, ``bill_len``, ``bill_dep`` and
        ``flipper_len`` (millimetres), ``body_mass`` (grams), ``sex`` and ``year``.

    Notes
    -----
    Source: ``penguins`` in the datasets package of R 4.5.
    Credit: collected by Kristen Gorman and Palmer Station Antarctica LTER (Gorman, Williams and
    Fraser 2014, doi:10.1371/journal.pone.0090081); prepared by Horst, Hill and Gorman (2022).
    Licence: CC0 at the source; R is under GPL-2 or GPL-3.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.penguins()["species"].value_counts(sort=False).to_dict()
    {'Adelie': 152, 'Chinstrap': 68, 'Gentoo': 124}
    """
    return read_dataset("penguins")


def mushrooms() -> pd.DataFrame:
    """Hypothetical samples of 23 species of gilled mushrooms, edible or poisonous.

    Returns
    -------
    pandas.DataFrame
        8,124 rows: ``class`` and 22 factors. Only ``stalk-root`` has missing cells. Names such
        as ``cap-color`` need backticks in a formula. The level "ibrous" is spelled as in R.

    Notes
    -----
    Source: ``Mushroom`` in the R package cba, from the UCI Machine Learning Repository
    (doi:10.24432/C5959T).
    Credit: drawn from G. H. Lincoff (1981), The Audubon Society Field Guide to North American
    Mushrooms; donated by Jeff Schlimmer.
    Licence: CC BY 4.0 at UCI; cba is under GPL-2.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.mushrooms()[["class", "cap-color", "odor"]].head(2)
           class cap-color     odor
    0  poisonous     brown  pungent
    1     edible    yellow   almond
    """
    return read_dataset("mushrooms")


def breast_cancer() -> pd.DataFrame:
    """Cell nuclei in images of breast masses: the Wisconsin diagnostic data.

    Returns
    -------
    pandas.DataFrame
        569 rows in scikit-learn's order: its 30 features, with underscores for spaces, and
        ``diagnosis``, "benign" or "malignant".

    Notes
    -----
    Source: scikit-learn's ``load_breast_cancer``, from the UCI Machine Learning Repository.
    Credit: William H. Wolberg, W. Nick Street and Olvi L. Mangasarian (1995).
    Licence: CC BY 4.0 at UCI; scikit-learn is under BSD-3-Clause.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.breast_cancer()[["mean_radius", "worst_area", "diagnosis"]].head(2)
       mean_radius  worst_area  diagnosis
    0        17.99      2019.0  malignant
    1        20.57      1956.0  malignant
    """
    return read_dataset("breast_cancer")


def german_credit() -> pd.DataFrame:
    """Applicants for a loan, each rated a good or a bad risk: the Statlog German credit data.

    Returns
    -------
    pandas.DataFrame
        1,000 rows: 7 numbers, 13 factors and ``credit_risk``, "good" (700) or "bad" (300). The
        labels are those of klaR's copy.

    Notes
    -----
    Source: ``GermanCredit`` in the R package klaR, which has it from the package evtree and the
    UCI Machine Learning Repository.
    Credit: provided by Hans Hofmann, Institut für Statistik und Ökonometrie, Universität Hamburg.
    Licence: CC BY 4.0 at UCI; klaR is under GPL-2 or GPL-3.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> datasets.german_credit()[["duration", "amount", "housing", "credit_risk"]].head(2)
       duration  amount housing credit_risk
    0         6    1169     own        good
    1        48    5951     own         bad
    """
    credit = read_dataset("german_credit")
    return credit.assign(employment_duration=credit["employment_duration"].cat.as_ordered())


def austen() -> pd.DataFrame:
    """Paragraphs from Jane Austen's six novels, as raw text.

    Returns
    -------
    pandas.DataFrame
        1,500 rows: the ``book`` and the ``text``. Each novel gives 250 paragraphs of 25 to 100
        words, evenly spread and in order.

    Notes
    -----
    Source: ``austen_books()`` in the R package janeaustenr 1.0.0, less its marks for italics.
    Credit: written by Jane Austen; packaged by Julia Silge from Project Gutenberg's texts.
    Licence: the novels are in the public domain; janeaustenr is under the MIT licence.

    Examples
    --------
    >>> from bayesnb import datasets
    >>> book, text = datasets.austen().iloc[0]
    >>> book, text[:34]
    ('Sense & Sensibility', "Mr. Dashwood's disappointment was,")
    """
    return read_dataset("austen")

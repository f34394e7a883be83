"""Fit naive Bayes to two years of penguins, and test it on the third."""

import bayesnb as nb

penguins = nb.datasets.penguins()
train, test = penguins[penguins["year"] < 2009], penguins[penguins["year"] == 2009]

fit = nb.naive_bayes("species ~ island + bill_len + bill_dep + flipper_len", train)
print(fit, end="\n\n")
print("Posteriors:", fit.predict(test, type="raw").head().round(3), sep="\n", end="\n\n")
print(nb.confusion_matrix(fit.predict(test), test["species"]))

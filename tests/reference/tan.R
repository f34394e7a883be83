# bnlearn's tree-augmented naive Bayes: the tree, and posteriors by maximum likelihood.
source("tests/reference/common.R")

describe <- function(name, response, root) {
  frame <- droplevels(na.omit(Filter(is.factor, read_data(name))))
  tree <- bnlearn::tree.bayes(frame, response, root = root)
  arcs <- bnlearn::arcs(tree)
  arcs <- arcs[arcs[, "from"] != response, ]
  posterior <- t(attr(predict(bnlearn::bn.fit(tree, frame), frame, prob = TRUE), "prob"))
  # bnlearn rules a class out at an empty cell, where bayesnb has a floor.
  rows <- spread(which(apply(posterior, 1, min) > 0))
  c(list(data = name, response = response, root = root, child = arcs[, "to"],
         parent = arcs[, "from"]), describe_posterior(posterior[rows, ], rows))
}

write_expected(list(
  votes = describe("house_votes84", "Class", "V1"),
  votes_other_root = describe("house_votes84", "Class", "V9"),
  survey = describe("survey", "Sex", "Fold"),
  quine = describe("quine", "Eth", "Lrn")
), "tan", "bnlearn")

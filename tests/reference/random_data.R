# e1071's posteriors on the data sets that random_data.py wrote to the folder given.
source("tests/reference/common.R")

paths <- list.files(commandArgs(TRUE)[1], full.names = TRUE)
names(paths) <- sub(".csv", "", basename(paths), fixed = TRUE)

write_expected(lapply(paths[order(as.integer(names(paths)))], function(path) {
  frame <- read.csv(path, na.strings = "")
  train <- !as.logical(frame$held_out)
  x <- list2DF(lapply(frame[startsWith(names(frame), "v")], function(v) {
    if (is.character(v)) factor(v, sort(unique(v[train]))) else v
  }))
  fit <- e1071::naiveBayes(x[train, , drop = FALSE], frame$y[train], frame$laplace[1])
  unname(predict(fit, x[!train, , drop = FALSE], type = "raw"))
}), "random_data", "e1071", digits = 15)

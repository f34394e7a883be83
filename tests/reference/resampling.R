# caret's partitions and folds. Each case also records the next uniform number.
source("tests/reference/common.R")
icuSetCollate(locale = "en_US")
suppressMessages(library(caret))

outcomes <- list(
  species = read_data("iris")$Species,
  unsorted_levels = read_data("glass")$type,
  unused_level = read_data("german_credit")$purpose[1:60],
  missing = read_data("survey")$Smoke,
  text = rep(c("b", "A", "a", "C", "lone"), c(7, 11, 2, 9, 1)),
  flags = read_data("birthwt")$age > 25,
  coded = factor(rep(c(2, 10, 9), c(12, 17, 8))),
  zero_one = read_data("birthwt")$low,
  grams = read_data("birthwt")$bwt,
  ties = read_data("quine")$Days,
  negative = read_data("glass")$RI,
  thirds = read_data("crabs")$FL[seq(1, 200, length.out = 43)],
  few = c(3.5, 1, 2, 8))

checksum <- function(x) sum(as.numeric(x) * (seq_along(x) %% 97 + 1))
drawn <- function(seed, kind, draw) {
  suppressWarnings(set.seed(seed, sample.kind = kind))
  values <- suppressWarnings(draw)
  list(checksum = checksum(values), after = runif(1))
}
# A model that learns nothing, since only train's folds are wanted.
idle <- list(type = c("Classification", "Regression"), library = NULL, prob = NULL,
             parameters = data.frame(parameter = "none", class = "numeric", label = "none"),
             grid = function(...) data.frame(none = 1), fit = function(x, y, ...) list(y = y[1]),
             predict = function(modelFit, newdata, ...) rep(modelFit$y, nrow(newdata)))
train_folds <- function(y, control) {
  held_out <- train(data.frame(x = seq_along(y)), y, idle, trControl = control)$control$indexOut
  folds <- matrix(0, length(y), length(held_out) / control$number)
  for (i in seq_along(held_out)) {
    folds[held_out[[i]], (i - 1) %/% control$number + 1] <- (i - 1) %% control$number + 1
  }
  folds
}

case <- function(y, seed) {
  kind <- if (seed %% 3) "Rejection" else "Rounding"
  trains <- length(y) > 100 && !anyNA(y) && !is.logical(y)
  list(y = y, levels = levels(y), seed = seed, kind = kind,
       partition = drawn(seed, kind, createDataPartition(y, p = 0.7, list = FALSE)),
       partitions = drawn(seed, kind, createDataPartition(y, 3, 0.55, FALSE, min(4, length(y)))),
       folds_3 = drawn(seed, kind, createFolds(y, 3, list = FALSE)),
       folds_10 = drawn(seed, kind, createFolds(y, 10, list = FALSE)),
       cv = if (trains) drawn(seed, kind, train_folds(y, trainControl("cv", 10)))$checksum,
       repeated = if (trains) {
         drawn(seed, kind, train_folds(y, trainControl("repeatedcv", 4, 3)))$checksum
       })
}
write_expected(Map(case, outcomes, seq_along(outcomes)), "resampling", "caret", digits = 15)

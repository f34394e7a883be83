# caret's statistics for tables of predicted (rows) by actual (columns) classes.
source("tests/reference/common.R")

case <- function(...) {
  counts <- rbind(...)
  classes <- letters[seq_len(nrow(counts))]
  pairs <- lapply(list(row(counts), col(counts)), function(at) {
    factor(classes[rep(at, counts)], classes)
  })
  result <- function(positive) caret::confusionMatrix(pairs[[1]], pairs[[2]], positive)
  by_class <- if (length(classes) > 2) result(NULL)$byClass
              else t(sapply(classes, function(positive) result(positive)$byClass))
  list(counts = counts, positive = result(NULL)$positive, overall = as.list(result(NULL)$overall),
       by_class = as.list(as.data.frame(by_class)))
}

set.seed(1)
write_expected(list(
  two = case(c(54, 32), c(27, 231)),
  two_equal_errors = case(c(20, 5), c(5, 30)),
  two_errors_one_apart = case(c(20, 5), c(6, 30)),
  two_perfect = case(c(20, 0), c(0, 30)),
  two_all_wrong = case(c(0, 7), c(4, 0)),
  two_never_predicted = case(c(0, 0), c(9, 41)),
  two_never_actual = case(c(0, 6), c(0, 41)),
  two_only_one_seen = case(c(12, 0), c(0, 0)),
  two_large = case(c(140000, 60500), c(60000, 61500)),
  three = case(c(30, 4, 1), c(7, 22, 9), c(2, 5, 41)),
  three_never_confused = case(c(50, 0, 0), c(0, 47, 3), c(0, 3, 47)),
  three_never_predicted = case(c(30, 4, 6), c(7, 22, 9), c(0, 0, 0)),
  three_never_actual = case(c(30, 4, 0), c(7, 22, 0), c(2, 5, 0)),
  three_one_unused = case(c(30, 0, 4), c(0, 0, 0), c(2, 0, 15)),
  three_one_actual = case(c(30, 0, 0), c(3, 0, 0), c(2, 0, 0)),
  three_one_predicted = case(c(30, 8, 4), c(0, 0, 0), c(0, 0, 0)),
  seven = case(matrix(rpois(49, 4), 7) + diag(7) * 10)
), "confusion", "caret")

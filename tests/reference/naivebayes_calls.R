# The naivebayes package's own call, in which the type of a column decides its distribution.
source("tests/reference/common.R")
suppressMessages(library(naivebayes))

case <- function(data, call) {
  frame <- read_data(data)
  rows <- spread(held_out_rows(frame), 20)
  fit <- suppressWarnings(eval(substitute(call), list(d = frame[training_rows(frame), ])))
  posterior <- suppressWarnings(predict(fit, frame[rows, names(fit$tables)], type = "prob"))
  c(list(data = data, families = as.list(get_cond_dist(fit))), describe_posterior(posterior, rows))
}

write_expected(list(
  plain = case("survey", naive_bayes(Exer ~ ., d, laplace = 0.5)),
  poisson = case("birthwt", naive_bayes(factor(low) ~ age + ptl + ftv, d, usepoisson = TRUE)),
  poisson_laplace = case("quine", naive_bayes(d[-1], d$Eth, c(0.3, 0.7), 2, usepoisson = TRUE)),
  kernel = case("crabs", naive_bayes(d[c("index", "RW", "sp")], d$sex, usekernel = TRUE,
                                     usepoisson = TRUE, adjust = 2, n = 65536))
), "naivebayes_calls", "naivebayes", digits = 12)

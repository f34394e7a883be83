# Posteriors of naivebayes's Bernoulli and multinomial models, which take a matrix and labels.
source("tests/reference/common.R")

case <- function(family, data, response, columns, laplace) {
  frame <- read_data(data)
  x <- as.matrix(frame[columns]) + 0
  train <- training_rows(frame)
  rows <- spread(held_out_rows(frame))
  fitter <- getExportedValue("naivebayes", paste0(family, "_naive_bayes"))
  fit <- fitter(x[train, ], factor(frame[train, response]), laplace = laplace)
  c(list(data = data, response = response, columns = columns,
         options = list(family = family, laplace = laplace)),
    describe_posterior(predict(fit, x[rows, ], type = "prob"), rows))
}

traits <- names(Filter(is.logical, read_data("zoo")))
write_expected(list(
  zoo_bernoulli = case("bernoulli", "zoo", "type", traits, 1),
  zoo_bernoulli_half = case("bernoulli", "zoo", "type", traits, 0.5),
  birthwt_bernoulli = case("bernoulli", "birthwt", "low", c("smoke", "ht", "ui"), 0),
  zoo_multinomial = case("multinomial", "zoo", "type", c(traits, "legs"), 1),
  birthwt_multinomial = case("multinomial", "birthwt", "race", c("ptl", "ftv", "smoke"), 0.5),
  vehicle_multinomial = case("multinomial", "vehicle", "Class", c("Comp", "Circ", "Skew.maxis"), 0)
), "count_matrices", "naivebayes", digits = 11)

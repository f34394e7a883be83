# MASS's lda and qda on held-out rows.
source("tests/reference/common.R")

case <- function(method, data, formula, ...) {
  frame <- read_data(data)
  rows <- spread(held_out_rows(frame), 20)
  fit <- getExportedValue("MASS", method)(as.formula(formula), frame[training_rows(frame), ], ...)
  prediction <- predict(fit, frame[rows, ])
  axes <- if (method == "lda") list(scaling = unname(fit$scaling), scores = unname(prediction$x),
                                    proportion_of_trace = I(fit$svd^2 / sum(fit$svd^2)))
  c(list(method = method, data = data, formula = formula, options = as_object(list(...)),
         means = unname(fit$means)), axes, describe_posterior(prediction$posterior, rows))
}

write_expected(list(
  lda_iris = case("lda", "iris", "Species ~ ."),
  lda_iris_prior = case("lda", "iris", "Species ~ .", prior = c(.1, .6, .3)),
  lda_one_predictor = case("lda", "iris", "Species ~ Sepal.Width"),
  lda_crabs_logs = case("lda", "crabs", "sex ~ log(FL) + log(RW) + CL + sp"),
  lda_quine_factors = case("lda", "quine", "Age ~ ."),
  lda_quine_prior = case("lda", "quine", "Eth ~ Age + Days + Sex", prior = c(.8, .2)),
  lda_birthwt_codes = case("lda", "birthwt", "low ~ age + lwt + factor(race) + smoke"),
  lda_glass = case("lda", "glass", "type ~ ."),
  lda_breast_cancer = case("lda", "breast_cancer", "diagnosis ~ ."),
  qda_iris_prior = case("qda", "iris", "Species ~ .", prior = c(.2, .5, .3)),
  qda_quine_factors = case("qda", "quine", "Eth ~ ."),
  qda_birthwt_codes = case("qda", "birthwt", "low ~ I(age^2) + lwt + factor(race)"),
  qda_vehicle = case("qda", "vehicle", "Class ~ ."),
  qda_breast_cancer = case("qda", "breast_cancer", "diagnosis ~ .")
), "discriminant", "MASS", digits = 12)

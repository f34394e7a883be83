# MASS's lda on singular data, its arguments and its leave-one-out; and klaR's rda.
source("tests/reference/common.R")
library(MASS)

# tests/r/test_discriminant.py makes the same frames.
summed <- transform(read_data("iris"), total = Sepal.Length + 2 * Petal.Width)
nearly <- transform(summed, total = total + 1e-5 * sin(1:150))
wide <- data.frame(y = factor(letters[1 + 1:60 %% 3]),
                   sin(outer(1:60, 1:90)^1.1) * rep(10^(1:90 %% 4), each = 60) + 1:60 %% 3 / 2)
mushrooms <- read_data("mushrooms")
mushrooms <- mushrooms[setdiff(names(mushrooms), c("veil-type", "stalk-root"))]
credit <- read_data("german_credit")
credit$employment_duration <- as.ordered(credit$employment_duration)
frames <- list(summed = summed, nearly = nearly, wide = wide, mushrooms_whole = mushrooms,
               german_credit = credit)

# `call` and `prediction` are evaluated with the training rows as `d` and the others as `new`.
case <- function(data, call, prediction = predict(fit, new)) {
  frame <- if (data %in% names(frames)) frames[[data]] else read_data(data)
  rows <- spread(held_out_rows(frame), 12)
  d <- frame[training_rows(frame), ]
  fit <- suppressWarnings(eval(substitute(call), list(d = d)))
  if (is.null(fit$posterior)) {
    result <- eval(substitute(prediction), list(fit = fit, new = frame[rows, ]))
  } else {
    kept <- spread(seq_len(nrow(fit$posterior)), 25)
    rows <- as.integer(rownames(fit$posterior))[kept]
    result <- list(posterior = fit$posterior[kept, ])
  }
  c(list(data = data, svd = I(as.numeric(fit$svd)), x = unname(result$x)),
    describe_posterior(result$posterior, rows))
}

rda <- klaR::rda
write_expected(list(
  collinear = case("summed", lda(Species ~ ., d)),
  nearly_collinear = case("nearly", lda(Species ~ ., d)),
  tolerance = case("crabs", lda(sex ~ FL + RW + CL + CW + BD, d, tol = 0.05)),
  wide = case("wide", lda(y ~ ., d)),
  wide_dimen = case("wide", lda(y ~ ., d), predict(fit, new, dimen = 1)),
  mushrooms = case("mushrooms_whole", lda(class ~ ., d)),
  mle = case("glass", lda(type ~ ., d, method = "mle")),
  dimen = case("glass", lda(type ~ ., d, prior = 1:6 / 21), predict(fit, new, dimen = 2)),
  dimen_prior = case("quine", lda(Age ~ ., d), predict(fit, new, prior = 1:4 / 10, dimen = 2)),
  dimen_beyond = case("iris", lda(d[1:4], d$Species), predict(fit, new[1:4], dimen = 7)),
  qda_mle_prior = case("vehicle", qda(Class ~ ., d, method = "mle"),
                       predict(fit, new, prior = 4:1 / 10)),
  cv = case("glass", lda(type ~ ., d, CV = TRUE)),
  cv_factors_prior = case("quine", lda(Age ~ ., d, prior = 1:4 / 10, CV = TRUE)),
  cv_collinear = case("summed", lda(Species ~ ., d, CV = TRUE)),
  cv_mle = case("iris", lda(Species ~ Sepal.Width, d, method = "mle", CV = TRUE)),
  cv_incomplete = case("pima", lda(type ~ ., d, na.action = na.omit, CV = TRUE)),
  cv_subset = case("iris", lda(Species ~ ., d, subset = Sepal.Width > 2.6, CV = TRUE)),
  qda_cv = case("vehicle", qda(Class ~ ., d, CV = TRUE)),
  qda_cv_mle = case("quine", qda(Eth ~ ., d, method = "mle", CV = TRUE)),
  products = case("quine", lda(Eth ~ (Sex + Lrn + Days)^2 + poly(Days, 2):Age, d)),
  cv_products = case("crabs", qda(sp ~ sex * FL + poly(RW, 2), d, CV = TRUE)),
  rda_products = case("crabs", rda(sp ~ sex * FL + RW:CL, d, gamma = 0.001, lambda = 0.5)),
  rda = case("glass", rda(type ~ ., d, gamma = 0.05, lambda = 0.2)),
  rda_prior = case("vehicle", rda(Class ~ ., d, prior = 1:4 / 10, gamma = 0, lambda = 0.6)),
  rda_spheres = case("iris", rda(Species ~ ., d, gamma = 1, lambda = 0)),
  rda_collinear = case("summed", rda(Species ~ ., d, gamma = 0.01, lambda = 1)),
  rda_factors = case("german_credit", rda(credit_risk ~ . - amount, d, gamma = 0.1, lambda = 0.3)),
  rda_wide = case("wide", rda(y ~ ., d[1:61], gamma = 0.3, lambda = 0.5))
), "singular", c("MASS", "klaR"), digits = 12)

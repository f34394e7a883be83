# The calls that bayesnb.r spells as R does, each with R's own defaults.
source("tests/reference/common.R")

# `call` is evaluated with the training rows as `d`.
case <- function(data, call) {
  frame <- read_data(data)
  rows <- spread(held_out_rows(frame), 20)
  fit <- eval(substitute(call), list(d = frame[training_rows(frame), ]))
  new <- frame[rows, ]
  prediction <- if (inherits(fit, "naiveBayes")) {
    list(class = predict(fit, new), posterior = predict(fit, new, type = "raw"))
  } else {
    suppressWarnings(predict(fit, new))
  }
  c(list(data = data, apriori = as.vector(if (is.null(fit$apriori)) fit$prior else fit$apriori),
         class = as.character(prediction$class), x = unname(prediction$x)),
    describe_posterior(prediction$posterior, rows))
}

naiveBayes <- e1071::naiveBayes
NaiveBayes <- klaR::NaiveBayes
write_expected(list(
  e1071_missing = case("survey", naiveBayes(Sex ~ ., d)),
  e1071_omit = case("survey", naiveBayes(Sex ~ ., d, na.action = na.omit)),
  e1071_laplace = case("survey", naiveBayes(Exer ~ Smoke + Clap + Pulse, d, 2)),
  e1071_subset = case("iris", naiveBayes(Species ~ ., d, subset = Sepal.Width > 2.6)),
  e1071_xy = case("iris", naiveBayes(d[1:2], d$Species)),
  e1071_empty_cells = case("mushrooms", naiveBayes(class ~ odor + habitat, d)),
  klar_missing_levels = case("house_votes84", NaiveBayes(Class ~ ., d)),
  klar_omit = case("pima", NaiveBayes(type ~ ., d, na.action = na.omit)),
  klar_prior_fl = case("quine", NaiveBayes(Eth ~ ., d, prior = c(.7, .3), fL = 1)),
  klar_xy = case("iris", NaiveBayes(x = d[1:2], grouping = d$Species)),
  klar_empty_cells = case("mushrooms", NaiveBayes(class ~ odor + habitat, d)),
  # klaR reads the nearest point of density()'s grid, and the default 512 are too coarse.
  klar_kernel = case("iris", NaiveBayes(Species ~ Sepal.Width, d, usekernel = TRUE, adjust = 2,
                                        n = 16384)),
  klar_named_kernel = case("iris", NaiveBayes(Species ~ Sepal.Width, d, usekernel = TRUE,
                                              kernel = "biweight", bw = 0.6, n = 16384)),
  klar_unused_kernel = case("iris", NaiveBayes(Species ~ Sepal.Width, d, kernel = "biweight")),
  mass_lda = case("iris", MASS::lda(Species ~ ., d)),
  mass_qda = case("iris", MASS::qda(Species ~ ., d))
), "model_calls", c("e1071", "klaR", "MASS"), digits = 12)

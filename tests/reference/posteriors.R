# Naive Bayes posteriors on held-out rows, from each of the three packages that is installed.
# A case holds R's arguments, then the options that mean the same to bayesnb.
source("tests/reference/common.R")

case <- function(data, formula, r = list(), python = r, threshold = NULL) {
  list(data = data, formula = formula, r = r, python = python, threshold = threshold)
}

# density() on a wide, fine grid is the kernel sum; with no floor, so are the posteriors.
kernel_case <- function(data, formula, kernel = "gaussian", ...) {
  # Unless na.action is named, R takes n for it.
  r <- list(usekernel = TRUE, kernel = kernel, cut = 12, n = 65536, na.action = na.pass, ...)
  case(data, formula, r, list(kernel = kernel, ...))
}

# Outside a bounded kernel's support R has only rounding noise, so those rows are left out.
inside_support <- function(fit, frame) {
  inside <- lapply(names(fit$tables), function(name) sapply(fit$tables[[name]], function(d) {
    approx(d$x, d$y, frame[[name]], yleft = 0, yright = 0)$y > 1e-3 * max(d$y)
  }))
  apply(do.call(cbind, inside), 1, function(row) isTRUE(all(row)))
}

run <- function(package, fitter, posterior_of, cases) {
  if (!installed(package)) return(invisible())
  results <- lapply(cases, function(case) {
    frame <- read_data(case$data)
    fit <- suppressWarnings(do.call(getExportedValue(package, fitter), c(
      list(as.formula(case$formula), data = frame[training_rows(frame), ]), case$r)))
    rows <- held_out_rows(frame)
    smoothed <- isTRUE(case$r$usekernel)
    if (smoothed && case$r$kernel != "gaussian") rows <- rows[inside_support(fit, frame[rows, ])]
    rows <- spread(rows)
    posterior <- suppressWarnings(posterior_of(fit, frame[rows, ], if (smoothed) 1e-300 else 0.001))
    c(case[c("data", "formula", "threshold")], list(options = as_object(case$python)),
      describe_posterior(posterior, rows))
  })
  write_expected(results, package, package, digits = 11)
}

run("e1071", "naiveBayes", function(fit, new, floor) predict(fit, new, "raw", floor), list(
  iris = case("iris", "Species ~ ."),
  breast_cancer = case("breast_cancer", "diagnosis ~ ."),
  votes = case("house_votes84", "Class ~ ."),
  votes_laplace = case("house_votes84", "Class ~ .", list(laplace = 3)),
  votes_complete_rows = case("house_votes84", "Class ~ .", list(na.action = na.omit),
                             list(na_action = "omit")),
  penguins = case("penguins", "species ~ ."),
  penguins_subset = case("penguins", "species ~ bill_dep + island + sex",
                         list(subset = quote(year < 2009)), list(subset = "year < 2009")),
  mushrooms = case("mushrooms", "class ~ .", threshold = 0.001),
  mushrooms_laplace = case("mushrooms", "class ~ `cap-color` + `bruises?` + `stalk-root`",
                           list(laplace = 0.5), threshold = 0.001),
  pima = case("pima", "type ~ ."),
  survey = case("survey", "Exer ~ ."),
  survey_laplace = case("survey", "Fold ~ .", list(laplace = 1)),
  glass = case("glass", "type ~ RI + Na + Al + Si + Ca"),
  soybean = case("soybean", "Class ~ ."),
  soybean_laplace = case("soybean", "Class ~ .", list(laplace = 1)),
  vehicle = case("vehicle", "Class ~ ."),
  zoo_logical = case("zoo", "type ~ hair + feathers + eggs + milk + aquatic + predator + tail")
))

run("klaR", "NaiveBayes", function(fit, new, floor) predict(fit, new, floor)$posterior, list(
  iris_prior = case("iris", "Species ~ Sepal.Length + Sepal.Width", list(prior = c(.2, .5, .3))),
  quine_fL = case("quine", "Age ~ .", list(fL = 2), list(laplace = 2)),
  survey_prior_fL = case("survey", "Exer ~ Age + Sex + Fold + Smoke + M.I",
                         list(prior = c(.3, .3, .4), fL = 1),
                         list(prior = c(.3, .3, .4), laplace = 1)),
  crabs_uniform = case("crabs", "sex ~ sp + FL + RW", list(prior = c(.5, .5)),
                       list(prior = "uniform")),
  iris_kernel = kernel_case("iris", "Species ~ ."),
  pima_kernel = kernel_case("pima", "type ~ npreg + glu + ped + age"),
  crabs_kernel_nrd = kernel_case("crabs", "sp ~ FL + BD + sex", bw = "nrd", adjust = 0.7),
  vehicle_kernel = kernel_case("vehicle", "Class ~ Comp + Circ + Elong + Holl.Ra")
))

bounded <- c("epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine")
counts <- function(names, ...) list(family = sapply(names, function(.) "poisson", simplify = FALSE), ...)

run("naivebayes", "naive_bayes",
    function(fit, new, floor) predict(fit, new, "prob", threshold = floor), c(list(
  penguins_laplace = case("penguins", "species ~ .", list(laplace = 1)),
  pima_poisson = case("pima", "type ~ npreg + bmi + ped", list(usepoisson = TRUE), counts("npreg")),
  pima_poisson_missing = case("pima", "type ~ npreg + skin", list(usepoisson = TRUE),
                              list(family = "poisson")),
  quine_poisson_laplace = case("quine", "Eth ~ .", list(usepoisson = TRUE, laplace = 2),
                               counts("Days", laplace = 2)),
  iris_kernel_adjust = kernel_case("iris", "Species ~ Sepal.Length + Sepal.Width", adjust = 1.5),
  penguins_kernel = kernel_case("penguins", "species ~ bill_dep + body_mass + sex"),
  pima_kernel_fixed = kernel_case("pima", "type ~ bmi + skin + bp", bw = 2.5),
  pima_kernel_SJ = kernel_case("pima", "type ~ glu + bmi + ped", bw = "SJ"),
  breast_cancer_kernel = kernel_case("breast_cancer",
                                     "diagnosis ~ mean_texture + mean_symmetry + texture_error")
), sapply(bounded, function(kernel) kernel_case("pima", "type ~ glu + bmi", kernel),
          simplify = FALSE)))

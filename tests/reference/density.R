# density() and its bandwidth rules on samples with ties, skew, two modes and missing cells.
source("tests/reference/common.R")

kernels <- eval(formals(density.default)$kernel)
rules <- c("nrd0", "nrd", "ucv", "bcv", "SJ")

case <- function(data, column) {
  x <- as.vector(na.omit(read_data(data)[[column]]))
  # Every 16th of the 512 points, read from a grid 512 times as fine to remove binning error.
  heights <- function(kernel) density(x, kernel = kernel, n = 511 * 512 + 1)$y[1 + 0:31 * 16 * 512]
  # By default these rules bin coarsely and stop their search early.
  converged <- lapply(list(ucv = bw.ucv, bcv = bw.bcv, SJ = bw.SJ), function(rule) {
    suppressWarnings(rule(x, nb = 1e5, tol = 1e-10))
  })
  list(data = data, column = column, n = length(x), range = range(density(x)$x),
       bw = sapply(rules, function(rule) suppressWarnings(density(x, rule)$bw), simplify = FALSE),
       converged_bw = converged,
       y = sapply(kernels, function(kernel) round(heights(kernel), 12), simplify = FALSE))
}

write_expected(list(
  two_modes = case("iris", "Petal.Length"),
  ties = case("pima", "npreg"),
  missing = case("penguins", "body_mass"),
  skewed = case("breast_cancer", "area_error"),
  small = case("crabs", "FL"),
  large = case("vehicle", "Comp")
), "density", digits = 10)

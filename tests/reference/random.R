# Draws from R's generator. `after` is the next uniform number: it shows how many were used.
source("tests/reference/common.R")

results <- list()
record <- function(name, seed, kind, call, arguments, draw) {
  suppressWarnings(set.seed(seed, sample.kind = kind))
  values <- suppressWarnings(draw())
  results[[paste(name, kind)]] <<- c(list(seed = seed, kind = kind, call = call), arguments, list(
    head = I(head(values, 20)), tail = I(tail(values, 5)),
    checksum = sum(values * (seq_along(values) %% 97)), after = runif(1)))
}

# `prob` is a pattern, recycled to n weights; "ramp" is 1 to n.
draw <- function(name, n, size, replace = FALSE, prob = NULL, seed = length(results)) {
  weights <- if (identical(prob, "ramp")) seq_len(n) else if (length(prob)) rep_len(prob, n)
  for (kind in c("Rejection", "Rounding")) {
    record(name, seed, kind, "sample", list(n = n, size = size, replace = replace, prob = prob),
           function() as.numeric(sample.int(n, size, replace, weights)))
  }
}

for (n in c(1, 2, 10, 256, 257, 32768, 32769, 65537)) {
  draw(paste("permutation of", n), n, n)
  draw(paste("bootstrap of", n), n, n, TRUE)
}
draw("none", 5, 0)
draw("one", 150, 1)
draw("fractional size", 149, 0.7 * 149)
draw("negative seed", 150, 100, seed = -17)
draw("largest seed", 150, 100, seed = .Machine$integer.max)
draw("large split", 1e6, 7e5)
draw("largest shuffled", 1e7, 3e4)
draw("smallest redrawn", 1e7 + 1, 3e4)
draw("largest population", .Machine$integer.max, 100)
draw("train or test", 2, 500, TRUE, c(0.7, 0.3))
draw("even odds", 2, 500, TRUE, c(0.5, 0.5))
draw("train, validate or test", 3, 500, TRUE, c(0.6, 0.2, 0.2))
for (n in c(7, 200, 201, 1000)) {
  for (replace in c(TRUE, FALSE)) {
    name <- paste(n, if (replace) "with" else "without", "replacement")
    draw(paste("distinct weights,", name), n, n, replace, "ramp")
    draw(paste("equal weights,", name), n, n, replace, 1)
    draw(paste("tied and zero weights,", name), n, n %/% 2, replace, c(3, 1, 0, 3, 0.1, 1, 7))
    draw(paste("one weighted draw,", name), n, 1, replace, "ramp")
  }
}
draw("many weights, few of them large", 1000, 500, TRUE, c(1000, rep(1, 9)))
draw("weights for a large population", 4e4, 1e5, TRUE, "ramp")

continuous <- function(title, call, ...) {
  record(title, length(results), "Rejection", call, list(arguments = list(...)),
         function() do.call(call, list(...)))
}
continuous("standard uniform", "runif", n = 2000)
continuous("uniform on an interval", "runif", n = 50, min = -3, max = 12.5)
continuous("recycled and empty intervals", "runif", n = 50, min = c(0, 1, 2), max = 2)
continuous("standard normal", "rnorm", n = 50000)
continuous("shifted normal", "rnorm", n = 50, mean = 100, sd = 15)
continuous("recycled means and zero sd", "rnorm", n = 50, mean = c(0, 5), sd = c(1, 0, 2))

write_expected(results, "random", digits = 17)

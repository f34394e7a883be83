# Runs one R peer. Usage: Rscript peer.R FOLDER, where job.json and the columns lie.
folder <- commandArgs(TRUE)[1]
job <- jsonlite::fromJSON(file.path(folder, "job.json"), simplifyDataFrame = FALSE)
cells <- file(file.path(folder, "cells.bin"), "rb")
d <- list2DF(setNames(lapply(job$columns, function(column) {
  values <- readBin(cells, "double", job$rows)
  values[is.nan(values)] <- NA
  switch(column$kind, number = values, count = as.integer(values),
         factor = factor(column$levels[values + 1], column$levels),
         text = column$levels[values + 1])
}), sapply(job$columns, `[[`, "name")))
y <- d$y
x <- d[names(d) != "y"]
if (all(sapply(x, is.numeric))) X <- as.matrix(x)
new <- head(x, job$new_rows)
if (exists("X")) New <- head(X, job$new_rows)

as_function <- function(code) eval(str2lang(sprintf("function() suppressWarnings(%s)", code)))
measure <- function(call) {
  times <- c()
  before <- if (job$memory) sum(gc(reset = TRUE)[, 2])
  peak <- NA
  while (sum(times) < job$seconds[1] || (length(times) < 3 && sum(times) < job$seconds[2])) {
    start <- Sys.time()
    answer <<- call()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    if (job$memory && length(times) == 1) peak <- sum(gc()[, 6]) - before
  }
  c(median(times), peak)
}
invisible(suppressMessages(loadNamespace(job$package)))
measures <- list()
for (step in job$steps) {
  measures <- c(measures, list(measure(as_function(step))))
  if (!exists("fit")) fit <- answer
}
result <- list(answer = head(unclass(answer), job$checked_rows), measures = measures)
jsonlite::write_json(result, file.path(folder, "result.json"), digits = NA, na = "null")

# Runs one R peer. Usage: Rscript peer.R FOLDER, where job.json and the columns lie.
# Each line of its input is a request and a step; each line of its output is the reply in JSON.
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
steps <- lapply(job$steps, as_function)
invisible(suppressMessages(loadNamespace(job$package)))
replies <- list(
  ready = function(step) TRUE,
  seconds = function(step) {
    times <- c()
    while (sum(times) < job$seconds) {
      start <- Sys.time()
      answer <<- steps[[step]]()
      times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
    }
    if (step == 1) fit <<- answer
    median(times)
  },
  megabytes = function(step) {
    before <- sum(gc(reset = TRUE)[, 2])
    result <- steps[[step]]()
    sum(gc()[, 6]) - before
  },
  answer = function(step) head(unclass(answer), job$checked_rows)
)
requests <- file("stdin", "r")
while (length(request <- unlist(strsplit(readLines(requests, 1), " ")))) {
  reply <- replies[[request[1]]](as.integer(request[2]))
  cat(jsonlite::toJSON(reply, digits = NA, na = "null"), "\n")
}

# Paths, readers and writers for the scripts here. Run each from the repository's root.
shipped_folder <- "bayesnb/datasets/data"
other_folder <- "tests/reference/data"

installed <- function(package) requireNamespace(package, quietly = TRUE)

write_data <- function(frame, name, folder) {
  path <- file.path(folder, name)
  write.csv(frame, gzfile(paste0(path, ".csv.gz")), row.names = FALSE, na = "")
  jsonlite::write_json(lapply(Filter(is.factor, frame), levels), paste0(path, ".levels.json"),
                       pretty = TRUE)
}

read_data <- function(name) {
  path <- file.path(c(shipped_folder, other_folder), name)
  path <- path[file.exists(paste0(path, ".csv.gz"))]
  levels <- jsonlite::fromJSON(paste0(path, ".levels.json"), simplifyMatrix = FALSE)
  frame <- read.csv(paste0(path, ".csv.gz"), na.strings = "", check.names = FALSE,
                    colClasses = sapply(levels, function(.) "character"))
  for (column in names(levels)) frame[[column]] <- factor(frame[[column]], levels[[column]])
  frame
}

# One line a result, so that a change shows in a diff. NA and NaN become null.
write_expected <- function(results, name, packages = character(), digits = 13) {
  versions <- c(list(R = as.character(getRversion())),
                sapply(packages, function(p) packageDescription(p)$Version, simplify = FALSE))
  lines <- sapply(c(list(versions = versions), results), jsonlite::toJSON,
                  auto_unbox = TRUE, digits = I(digits), na = "null", null = "null")
  body <- paste0('"', names(lines), '": ', lines, collapse = ",\n")
  writeLines(c("{", body, "}"), file.path("tests/reference/expected", paste0(name, ".json")))
}

# Every third row is held out; at most `limit` of those, evenly spread, are predicted.
training_rows <- function(frame) which(seq_len(nrow(frame)) %% 3 != 0)
spread <- function(rows, limit = 30) rows[unique(round(seq(1, length(rows), length.out = limit)))]
held_out_rows <- function(frame) seq(3, nrow(frame), by = 3)

describe_posterior <- function(posterior, rows) {
  stopifnot(all(is.finite(posterior)), length(rows) >= 10)
  list(rows = rows - 1, classes = colnames(posterior), posterior = unname(posterior))
}

# An empty list would be written as [], not {}.
as_object <- function(options) setNames(options, as.character(names(options)))

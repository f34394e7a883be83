# gmodels' CrossTable: what it returns, and the figures that it prints, in order.
source("tests/reference/common.R")

case <- function(...) {
  printed <- capture.output(result <- suppressWarnings(gmodels::CrossTable(...)))
  cells <- trimws(unlist(strsplit(grep("\\| $", printed, value = TRUE), "|", fixed = TRUE)))
  figures <- function(part) {
    if (inherits(part, "htest")) I(unname(c(part$statistic, part$parameter, part$p.value)))
    else unname(unclass(part))
  }
  c(list(printed = grep("^([0-9.]+|NaN)$", cells, value = TRUE)),
    lapply(result[setdiff(names(result), c("fisher.tl", "fisher.gt"))], figures))
}

votes <- read_data("house_votes84")
two <- subset(penguins, species != "Gentoo")
write_expected(list(
  plain = case(penguins$species, penguins$sex),
  expected = case(penguins$island, penguins$species, digits = 2, expected = TRUE),
  lantz = case(votes$Class, votes$V4, prop.chisq = FALSE, prop.t = FALSE, prop.r = FALSE),
  tests = case(votes$V1, votes$V2, chisq = TRUE, fisher = TRUE, mcnemar = TRUE),
  symmetry = case(matrix(c(9, 2, 4, 5, 7, 1, 3, 6, 8), 3, dimnames = list(letters[1:3], LETTERS[1:3])),
                  mcnemar = TRUE),
  unused_level = case(two$species, two$sex, prop.c = FALSE),
  empty_row = case(table(two$species, two$sex))
), "cross_table", "gmodels")

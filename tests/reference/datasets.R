# Levels and order-sensitive checksums of the shipped data, taken from R's own objects.
source("tests/reference/common.R")

describe <- function(frame) lapply(frame, function(column) list(
  levels = I(as.character(levels(column))),
  missing = sum(is.na(column)),
  checksum = sum(as.numeric(column) * seq_along(column), na.rm = TRUE)))

if (installed("cba")) {
  data(Mushroom, package = "cba")
  frames <- list(iris = iris, titanic = as.data.frame(Titanic), penguins = penguins,
                 mushrooms = Mushroom)
  write_expected(lapply(frames, describe), "datasets_cba", "cba")
}
if (installed("mlbench")) {
  data(HouseVotes84, package = "mlbench")
  write_expected(list(house_votes84 = describe(HouseVotes84)), "datasets_mlbench", "mlbench")
}
if (installed("klaR")) {
  data(GermanCredit, package = "klaR")
  write_expected(list(german_credit = describe(GermanCredit)), "datasets_klaR", "klaR")
}

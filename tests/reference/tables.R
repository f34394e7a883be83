# Contingency tables and their proportions, each as as.data.frame() lays it out.
source("tests/reference/common.R")

cells <- as.data.frame(Titanic)
two_way <- table(penguins$species, penguins$sex)
adelie <- subset(penguins, species == "Adelie")

write_expected(lapply(list(
  one_way = table(penguins$sex),
  two_way = two_way,
  named = table(kind = penguins$species, year = penguins$year),
  frame = table(penguins[c("species", "island", "sex")]),
  unused_level = table(adelie$species, adelie$island),
  flags = table(penguins$year > 2007, penguins$year > 2000),
  text = table(c("b", "a", NA, "c", "b"), c(10, 9, 9, NA, 10)),
  shares = prop.table(two_way),
  row_shares = prop.table(two_way, 1),
  column_shares = prop.table(two_way, 2),
  shares_of_nothing = prop.table(table(adelie$species, adelie$island), 1),
  one_way_shares = prop.table(table(penguins$sex)),
  shares_in_two_margins = prop.table(Titanic, c(3, 1)),
  shares_in_named_margin = prop.table(Titanic, "Sex"),
  dnn = table(penguins$species, penguins$sex, dnn = c("a", "b")),
  margins = addmargins(two_way),
  one_way_margin = addmargins(table(penguins$sex)),
  margin_row = addmargins(two_way, 1),
  margin_of_shares = addmargins(prop.table(two_way, 1), 2),
  margin_means = addmargins(two_way, FUN = mean, quiet = TRUE),
  margins_of_four = addmargins(Titanic, c(4, 2)),
  xtabs_all = xtabs(Freq ~ ., cells),
  xtabs_some = xtabs(Freq ~ Survived + Class, cells),
  xtabs_rows = xtabs(~ island + sex, penguins)
), function(x) as.list(as.data.frame(x))), "tables")

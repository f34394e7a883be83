# The columns that R makes of a linear model's formula: for the data, then for new rows.
source("tests/reference/common.R")
frame <- na.omit(read_data("penguins"))
frame <- frame[c("species", "island", "sex", "bill_len", "bill_dep", "year")]
rows <- spread(seq_len(nrow(frame)), 6)

case <- function(right) {
  terms <- terms(model.frame(as.formula(paste("species ~", right)), frame))
  new <- transform(frame[rows, ], bill_len = bill_len + 10)
  levels <- .getXlevels(terms, model.frame(terms, frame))
  x <- model.matrix(terms, model.frame(terms, new, xlev = levels))
  list(names = I(colnames(x)[-1]), rows = rows - 1, values = unname(x[, -1, drop = FALSE]))
}
formulas <- c(
  "bill_len * bill_dep", "bill_len:bill_dep", "sex * bill_len", "sex:bill_len", "island / bill_len",
  "bill_dep + island:bill_dep", "(bill_len + bill_dep + sex)^2", "island * sex * bill_len",
  "island + island:sex", "(. - year)^2 - island:sex", "poly(bill_len, 3)", "poly(bill_len, 1)",
  "poly(bill_len, 2, raw = TRUE)", "poly(year, degree = 2) * sex", "log(bill_len):factor(year)",
  "bill_len:sex + island:sex:bill_dep + sex", "poly(log(bill_len), 2):poly(bill_dep, 2)",
  "ifelse(year > 2007, 'late', 'early') * scale(bill_len)", "ifelse(year > 2007, 1, 3):bill_len"
)
write_expected(sapply(formulas, case, simplify = FALSE), "model_matrices", digits = 11)

# R evaluates each formula's terms on the whole data; e1071 gives the tables and posteriors.
source("tests/reference/common.R")

case <- function(data, formula) {
  frame <- read_data(data)
  terms <- model.frame(as.formula(formula), frame, na.action = na.pass)
  x <- list2DF(lapply(terms[-1], function(v) if (is.factor(v)) v else as.vector(v)))
  fit <- e1071::naiveBayes(x, terms[[1]], laplace = 1)
  rows <- spread(seq_len(nrow(frame)), 15)
  c(list(data = data, formula = formula, counts = as.vector(fit$apriori),
         tables = unname(lapply(fit$tables, function(t) unname(unclass(t))))),
    describe_posterior(predict(fit, x[rows, , drop = FALSE], type = "raw"), rows))
}

titanic <- e1071::naiveBayes(Survived ~ ., Titanic)
write_expected(list(posterior = unname(predict(titanic, as.data.frame(Titanic), type = "raw"))),
               "titanic", "e1071", digits = 11)

write_expected(list(
  plain = case("penguins", "species ~ ."),
  cut_on_data_points = case("iris", "Species ~ cut(Sepal.Length, 4) + cut(Sepal.Width, 6)"),
  cut_with_missing = case("pima", "type ~ cut(bp, 5) + cut(skin, 3) + cut(npreg, 7)"),
  cut_with_breaks = case("iris", "Species ~ cut(Sepal.Length, c(4, 5, 6, 8))"),
  cut_closed_left = case("iris", "Species ~ cut(Sepal.Length, c(4, 5, 6, 8), right = FALSE)"),
  cut_response = case("birthwt", "cut(bwt, 3) ~ lwt + factor(race)"),
  cut_of_log = case("crabs", "sp ~ cut(log(FL), 5)"),
  scale = case("penguins", "species ~ scale(bill_len) + scale(log(body_mass))"),
  logarithms = case("pima", "type ~ log(ped) + log2(glu) + log10(bmi) + log1p(npreg)"),
  arithmetic = case("crabs", "sex ~ I(-RW^2 / CL) + sqrt(abs(FL - 15)) + exp(BD / 10) + I(2^-CW^0.5)"),
  rounding = case("iris", "Species ~ factor(round(Sepal.Length)) + round(Sepal.Width / 4, 2)"),
  comparison = case("pima", "type ~ factor(bp > 70) + as.factor(npreg == 0)")
), "terms", "e1071", digits = 11)

# pROC's intervals, paired tests and best cutoffs, for predictors of diabetes in the Pima data.
source("tests/reference/common.R")

pima <- na.omit(read_data("pima"))
curve <- function(name) pROC::roc(pima$type, pima[[name]], levels = c("No", "Yes"), direction = "<")
best <- function(own, ...) {
  points <- pROC::coords(own, "best", ret = c("sensitivity", "specificity"), ...)
  unlist(points[which.min(points$sensitivity), ], use.names = FALSE)
}

case <- function(name, other) {
  own <- curve(name)
  test <- pROC::roc.test(own, curve(other), method = "delong", paired = TRUE)
  list(other = other, interval = pROC::ci.auc(own)[-2],
       interval_80 = pROC::ci.auc(own, conf.level = 0.8)[-2],
       statistic = unname(test$statistic), p_value = test$p.value, gap = test$conf.int[1:2],
       youden = best(own), miss_costs_4 = best(own, best.weights = c(4, mean(pima$type == "Yes"))))
}

write_expected(list(
  glu = case("glu", "bmi"), npreg = case("npreg", "age"), ped = case("ped", "glu"),
  bp = case("bp", "skin")
), "roc", "pROC")

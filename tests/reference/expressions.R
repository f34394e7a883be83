# Random expressions, mostly without brackets so that precedence decides, and R's values for them.
set.seed(13)
data <- data.frame(
  x = c(1, 2, 5, 1000, -3, 0, 7, 12), z = c(0.5, -1.25, 3, 2.5, 10, 0.125, -8, 4.75),
  gap = c(1, NA, 3, 4, NA, 0, -2, 2.5), b = c(TRUE, FALSE, NA, TRUE, FALSE, TRUE, NA, FALSE),
  s = c("pear", "fig", NA, "lime", "fig", "date", "pear", "kiwi"),
  g = factor(c("lo", "mid", "hi", "lo", NA, "hi", "mid", "lo"), c("lo", "mid", "hi"), ordered = TRUE),
  f = factor(c("v", "u", "w", NA, "u", "v", "w", "w"), c("w", "u", "v"))
)

pick <- function(...) { choices <- list(...); choices[[sample.int(length(choices), 1)]] }
# Fills each {kind} of a template with a random expression of that kind.
fill <- function(template, depth) {
  while ((at <- regexpr("\\{[a-z]+\\}", template)) > 0) {
    kind <- gsub("[{}]", "", regmatches(template, at))
    regmatches(template, at) <- get(kind)(depth - 1)
  }
  template
}
compare <- function(depth) pick("==", "!=", "<", "<=", ">", ">=")
operator <- function(depth) pick("+", "-", "*", "/", "^", "%%", "%/%", "%%", "%/%", "*")
choices <- function(depth) pick("c(1, 3)", "c(0, 2, NA)", "1:4", "-3:0", "seq(0, 10, 2)", "c(2.5, 1:2)", "5")
number <- function(depth) {
  if (depth <= 0) return(pick("x", "x", "z", "z", "gap", "gap", "b", "2", "3", "10", "0.5", "1", "0", "4L"))
  fill(switch(sample(3, 1), "{number} {operator} {number}", "{number} {operator} {number} {operator} {number}", pick(
    "({number})", "-{number}", "({logical})", "{number} %in% {choices}", "abs({number})", "sqrt(abs({number}))",
    "floor({number})", "ceiling({number})", "trunc({number})", "sign({number})", "round({number})",
    "round({number}, 1)", "floor(log(abs({number}) + 1, 10))", "log(abs({number}) + 1, base = 2)",
    "log1p(abs({number}))", "pmin({number}, {number})", "pmax({number}, {number}, 0)",
    "pmax({number}, {number}, na.rm = TRUE)", "ifelse({logical}, {number}, {number})",
    "ifelse({logical}, NA, {number})", "as.integer({number})", "as.numeric({logical})", "as.numeric(g)",
    "as.integer(f)", "as.numeric(factor(s))", "as.numeric(as.character({number}))", "nchar({text})",
    "cut({number}, c(-5, 0, 3, 20), labels = FALSE)")), depth)
}
logical <- function(depth) {
  if (depth <= 0) return(fill(pick("b", "is.na(gap)", "x {compare} 2", "gap {compare} 3", "g {compare} 'mid'",
                                   "f == 'u'", "s {compare} 'kiwi'", "f %in% c('u', 'w')", "g %in% 'hi'"), 1))
  fill(pick("{number} {compare} {number}", "{number} {compare} {number}", "{logical} & {logical}",
            "{logical} | {logical}", "{logical} | {logical} & {logical}", "!{logical}", "!{number}", "({logical})",
            "{number} %in% {choices}", "is.na({number})", "is.na({text})", "({text}) == ({text})",
            "{text} %in% c('fig', 'yes', 'lo', NA)", "ifelse({logical}, {logical}, NA)",
            "factor(s, levels = c('pear', 'fig', 'date'), ordered = TRUE) {compare} 'fig'"), depth)
}
text <- function(depth) {
  if (depth <= 0) return(pick("s", "as.character(g)", "as.character(f)", "'yes'", "'fig'"))
  fill(pick("ifelse({logical}, {text}, {text})", "ifelse({logical}, 'yes', NA)", "as.character({logical})",
            "as.character(round({number}, 2))", "as.character({category})"), depth)
}
category <- function(depth) fill(pick(
  "cut({number}, c(-3, 0, 2, 1000))", "cut({number}, c(0, 1, 5, 12), include.lowest = TRUE)",
  "cut({number}, seq(-2, 4, by = 2), right = FALSE, include.lowest = TRUE)",
  "cut({number}, 0:3, labels = c('a', 'b', 'c'))", "factor({logical}, labels = c('no', 'yes'))",
  "factor({number}, levels = c(2, 1, 0), labels = c('two', 'few', 'few'))", "factor({text}, levels = c('yes', 'fig'))",
  "factor(s, labels = 'kind')"), depth)

# bayesnb refuses what R would recycle, or compare as text, and results that are not finite.
is_ordinary <- function(call) {
  if (!is.call(call)) return(TRUE)
  name <- as.character(call[[1]])
  value <- eval(call, data)
  parts <- lapply(as.list(call)[-1], eval, data)
  is_text <- sapply(parts, function(x) is.character(x) || is.factor(x))
  !(is.numeric(value) && any(is.nan(value) | abs(value) > 1e9 | (value != 0 & abs(value) < 1e-9), na.rm = TRUE)) &&
    (name %in% c("%in%", "cut", "factor", "c") || all(lengths(parts) %in% c(1, nrow(data)))) &&
    !(name %in% c("%%", "%/%") && any(parts[[2]] == 0, na.rm = TRUE)) &&
    !(name == "%in%" && length(all.vars(call[[3]]))) && !(name == ":" && length(all.vars(call))) &&
    !(name %in% c("==", "!=", "<", "<=", ">", ">=", "%in%") && is_text[1] != is_text[2]) &&
    # R counts two letters in a missing value that is not text, and recycles a constant test.
    !(name == "nchar" && !is_text[1]) && !(name == "ifelse" && length(parts[[1]]) == 1) &&
    all(sapply(as.list(call)[-1], is_ordinary))
}

lines <- character()
while (length(lines) < 3000) {
  source_text <- pick(number, number, number, logical, logical, text, category)(pick(1, 2, 2, 3))
  value <- tryCatch({
    call <- str2lang(source_text)
    if (nchar(source_text) < 110 && is.call(call) && is_ordinary(call)) eval(call, data)
  }, error = function(e) NULL, warning = function(w) NULL)
  if (length(value) == nrow(data) && length(unique(value)) > 1)
    lines[source_text] <- jsonlite::toJSON(value, digits = I(12), na = "null")
}
file <- xzfile("tests/reference/expected/expressions.tsv.xz", "w")
writeLines(paste(names(lines), lines, sep = "\t"), file)
close(file)

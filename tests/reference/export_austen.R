# Every novel's paragraphs of 25 to 100 words, thinned evenly to 250. Needs the package janeaustenr.
source("tests/reference/common.R")
books <- janeaustenr::austen_books()

paragraphs <- function(lines) {
  text <- tapply(trimws(lines$text), cumsum(lines$text == ""), function(x) trimws(paste(x, collapse = " ")))
  # Underscores mark italics.
  text <- gsub("_", "", gsub(" +", " ", text))
  size <- lengths(strsplit(text, " "))
  data.frame(book = lines$book[1], text = unname(text[spread(which(size >= 25 & size <= 100), 250)]))
}
write_data(do.call(rbind, lapply(split(books, books$book), paragraphs)), "austen", shipped_folder)

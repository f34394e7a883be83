# The order in which factor() puts text labels in an English locale. Needs R built with ICU.
source("tests/reference/common.R")
icuSetCollate(locale = "en_US")

write_expected(lapply(list(
  case = c("b", "A", "a", "B", "Ab", "aB", "ab", "AB", "Yes", "no", "Z"),
  digits = c("10", "9", "1st", "2nd", "Crew", "x10", "x2", "X1", "1.5", "-1"),
  income = c("<=50K", ">50K", "<=50K.", ">50K.", "?", "50K+", "$50K"),
  ranges = c("<18", "18-24", "25+", "(0,5]", "[5,10)", "18 to 24", ">65", "5%"),
  separators = c("New York", "Newark", "new-york", "New_York", "New.York", "NewYork", "New/York"),
  punctuation = paste0("a", strsplit(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0b", "")[[1]], "z"),
  accents = c("été", "ete", "Été", "etz", "zèbre", "Éa", "eb", "côte", "coté", "cote", "côté"),
  kinds_of_accent = c("é", "è", "ê", "ë", "e", "f", "ã", "å", "ä", "á", "à"),
  other_letters = c("Ørsted", "Oslo", "Paris", "Łódź", "Lyon", "Madrid", "Ærø", "Aden", "Agra",
                    "Straße", "Strasse", "Strat"),
  scripts = c("α", "Β", "я", "Б", "z", "猫", "犬", "1"),
  symbols = c("≤5", "≥5", "5", "a", "€5", "–5", "°C")
), function(labels) levels(factor(labels))), "sort_order")

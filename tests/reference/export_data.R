# Exports each data set whose package is installed. penguins needs R 4.5 or later.
source("tests/reference/common.R")

export <- function(object, package, name, folder, prepare = identity) {
  if (!installed(package) || !object %in% data(package = package)$results[, "Item"]) {
    return(invisible())
  }
  frame <- as.data.frame(get(data(list = object, package = package, envir = environment())))
  write_data(prepare(frame), name, folder)
  cat(name, "from", package, packageDescription(package)$Version, "\n")
}

export("iris", "datasets", "iris", shipped_folder)
export("Titanic", "datasets", "titanic", shipped_folder)
export("penguins", "datasets", "penguins", shipped_folder)
export("HouseVotes84", "mlbench", "house_votes84", shipped_folder)
export("Mushroom", "cba", "mushrooms", shipped_folder)
export("GermanCredit", "klaR", "german_credit", shipped_folder)

export("birthwt", "MASS", "birthwt", other_folder)
export("crabs", "MASS", "crabs", other_folder)
export("fgl", "MASS", "glass", other_folder)
export("Pima.tr2", "MASS", "pima", other_folder)
export("quine", "MASS", "quine", other_folder)
export("survey", "MASS", "survey", other_folder)
export("Soybean", "mlbench", "soybean", other_folder, function(d) droplevels(na.omit(d)))
export("Vehicle", "mlbench", "vehicle", other_folder)
export("Zoo", "mlbench", "zoo", other_folder)

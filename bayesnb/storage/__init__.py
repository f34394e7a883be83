"""Models as data: JSON files and pickles, in the format of vignettes/model-file.rst."""

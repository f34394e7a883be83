"""The families of `auto_bayes`, whose cells and smoothing `fitting/auto` chooses."""

"""Timings beside the peers; see vignettes/benchmarks.rst. No test depends on a time."""

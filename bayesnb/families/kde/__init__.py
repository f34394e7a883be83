"""Kernel density estimation: kernels, bandwidths, the exact sum and a table of it."""

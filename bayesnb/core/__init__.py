"""Errors, levels, limits, immutability, blocks and threads."""

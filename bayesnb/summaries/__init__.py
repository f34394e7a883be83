"""Sufficient statistics that can be merged; NumPy is all they need."""

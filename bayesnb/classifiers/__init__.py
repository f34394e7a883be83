"""A module for each classifier: its function beside its result."""

"""From data and options to a model: formula, passes over the data, summary, estimates."""

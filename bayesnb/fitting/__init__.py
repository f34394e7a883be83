"""From data and options to a model: design, passes over the data, digest, estimates."""

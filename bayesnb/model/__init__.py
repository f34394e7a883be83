"""Terms, priors and class offsets, and how they score rows."""

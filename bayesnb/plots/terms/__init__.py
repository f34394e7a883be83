"""`fit.plot`: what a model has learned of each term."""

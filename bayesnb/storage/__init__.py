"""Models as JSON files that hold data only."""

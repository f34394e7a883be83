"""How `auto_bayes` chooses its terms, on a sample; start at search.py."""

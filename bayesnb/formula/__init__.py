"""From a formula's text to terms, and from terms to columns; the only importer of patsy."""

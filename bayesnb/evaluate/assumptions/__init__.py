"""Tests of what a fit assumes, and a model that assumes less."""

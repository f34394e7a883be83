"""Judging, choosing and checking models."""

"""Naive Bayes for statisticians who move R work to Python."""

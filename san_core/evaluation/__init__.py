"""Measures of a model on a data set, and their reports."""

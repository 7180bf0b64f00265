"""Ordinary logistic regression: for odds ratios, and as a baseline."""

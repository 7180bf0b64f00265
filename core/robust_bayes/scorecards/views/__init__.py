"""A scorecard as plots and tables."""

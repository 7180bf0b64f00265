"""Classifiers as earlier releases saved them. Their formulas are followed once, to make a scorecard."""

"""The penalized logistic additive model behind the flexible classifier and the points score."""

"""The measures of a set of answers, with their confidence intervals."""

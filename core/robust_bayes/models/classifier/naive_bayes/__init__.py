"""The classifiers that are learned from counts: the paper's, and the weighted one."""

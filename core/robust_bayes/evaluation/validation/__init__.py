"""Answering many cases: a file, folds, or bootstrap samples."""

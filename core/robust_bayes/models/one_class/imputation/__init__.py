"""Filling the targets' gaps."""

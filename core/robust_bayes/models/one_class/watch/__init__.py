"""Watching over time: which variable changed, how, and since when."""

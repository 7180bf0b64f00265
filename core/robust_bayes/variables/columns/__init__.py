"""One column at a time: its gaps, numbers, units, kind and categories."""

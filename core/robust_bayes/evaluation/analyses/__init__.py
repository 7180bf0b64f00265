"""Further questions about any scorecard's answers."""

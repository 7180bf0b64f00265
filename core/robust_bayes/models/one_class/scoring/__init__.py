"""From completed targets to a case's score, p-value and reasons."""

"""What each step shows."""

"""What would make a validation flatter, or a risk wrong."""

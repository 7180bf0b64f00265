"""How well a classifier does, and how it could do better."""

"""The `roc` command: arguments in, engine called, text out."""

"""Files in, a `Table` out: one reader a format."""

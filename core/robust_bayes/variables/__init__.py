"""What a table's cells mean: gaps, kinds, states and cut points."""

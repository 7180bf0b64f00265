"""The choices of a run and the results that follow from them."""

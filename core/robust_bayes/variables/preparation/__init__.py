"""The steps that prepare a table, and the faults that call for them."""

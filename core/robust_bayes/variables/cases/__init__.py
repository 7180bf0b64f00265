"""Coded cases, with their cut points, weights, subjects and follow-up; and the schema that a model keeps."""

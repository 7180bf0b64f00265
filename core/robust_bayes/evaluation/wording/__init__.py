"""Measures as sentences and tables."""

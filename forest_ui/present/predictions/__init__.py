"""Predicted rows as sentences and tables."""

"""Scores as sentences and figures."""

"""Drivers as sentences and figures."""

"""The Forest page."""

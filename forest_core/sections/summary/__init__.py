"""The Summary: what the forest found, how far to trust it, and what to do."""

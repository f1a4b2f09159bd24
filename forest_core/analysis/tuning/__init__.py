"""Which settings do best, and why."""

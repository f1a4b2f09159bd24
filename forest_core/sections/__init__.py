"""Results as people read them: sentences, and figures as plain data."""

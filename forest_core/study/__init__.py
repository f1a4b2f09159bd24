"""All that a user decided, and what follows from it."""

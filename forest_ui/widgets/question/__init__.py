"""The user's question: what to predict, for what, and from which columns."""

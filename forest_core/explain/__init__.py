"""What a forest has learned, and why it answers as it does."""

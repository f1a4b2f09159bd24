"""What one tree drew and asks, and how it compares with the others."""

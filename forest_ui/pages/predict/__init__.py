"""The Predict page: scoring rows, and the files to take away."""

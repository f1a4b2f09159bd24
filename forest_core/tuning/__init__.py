"""Looking for a better forest, and judging what it gained."""

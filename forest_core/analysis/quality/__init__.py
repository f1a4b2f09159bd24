"""How good a forest is on rows that it has not seen."""

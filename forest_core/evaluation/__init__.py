"""How good a forest is on cases that it has not seen."""

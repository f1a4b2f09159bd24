"""How the trees vote on a row, and which rows are worth a look."""

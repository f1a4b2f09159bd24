"""Each file format as raw cells of untyped cells, and the table within that raw."""

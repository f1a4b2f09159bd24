"""Each file format as a grid of untyped cells, and the table within that grid."""

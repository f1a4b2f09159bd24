"""Each statistic, written once. These know arrays of numbers, and nothing of tables or forests."""

"""Every guess about what a column is for. All of them read names with `vocabulary`."""

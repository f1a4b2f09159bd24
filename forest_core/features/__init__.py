"""A table's columns as the features that trees ask about, and its units of sampling."""

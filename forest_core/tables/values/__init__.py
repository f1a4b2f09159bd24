"""A column of text as numbers, dates, truth values or categories."""

"""Answers for a table's rows, with intervals and cautions."""

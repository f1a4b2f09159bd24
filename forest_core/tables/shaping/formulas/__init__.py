"""Formulas as in a spreadsheet. They are parsed and interpreted: none is ever run as Python."""

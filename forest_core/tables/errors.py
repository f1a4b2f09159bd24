"""The one error that a table can raise."""


class TableError(ValueError):
    """A table cannot be read or learned from. The text names the cause in plain words."""

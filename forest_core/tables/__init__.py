"""A file as a typed table, and the plan of what to learn from it."""

from forest_core.tables.errors import TableError
from forest_core.tables.plan import NewCase, Plan, possible_tasks, suggest_plan
from forest_core.tables.reader import original_cells, read_table
from forest_core.tables.table import ReadChoices, Table

__all__ = [
    "NewCase",
    "Plan",
    "ReadChoices",
    "Table",
    "TableError",
    "original_cells",
    "possible_tasks",
    "read_table",
    "suggest_plan",
]

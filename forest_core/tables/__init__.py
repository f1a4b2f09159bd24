"""File -> typed table -> checked plan -> dataset for the engine."""

from forest_core.tables.checks import Finding, check_table
from forest_core.tables.errors import TableError
from forest_core.tables.plan import Plan, prepare, suggest_plan
from forest_core.tables.reader import read_table
from forest_core.tables.table import ReadChoices, Table

__all__ = [
    "Finding",
    "Plan",
    "ReadChoices",
    "Table",
    "TableError",
    "check_table",
    "prepare",
    "read_table",
    "suggest_plan",
]

"""File -> typed table -> checked plan -> dataset for the engine."""

from forest_core.tables.checks import IMBALANCE, Finding, check_table
from forest_core.tables.errors import TableError
from forest_core.tables.plan import Plan, possible_tasks, prepare, suggest_plan
from forest_core.tables.reader import original_cells, read_table
from forest_core.tables.table import ReadChoices, Table

__all__ = [
    "IMBALANCE",
    "Finding",
    "Plan",
    "ReadChoices",
    "Table",
    "TableError",
    "check_table",
    "original_cells",
    "possible_tasks",
    "prepare",
    "read_table",
    "suggest_plan",
]

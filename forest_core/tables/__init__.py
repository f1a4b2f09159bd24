"""A file as a typed table, and the plan of what to learn from it."""

from importlib import import_module
from typing import Any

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

# The manual offers these beside the rest. They live in later layers, which import this one.
_LATER = {
    "check_table": "forest_core.checks.table_checks",
    "prepare": "forest_core.features.prepare",
}


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LATER[name]), name)

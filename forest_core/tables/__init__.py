"""A file as a typed table, and the plan of what to learn from it.

These are the names that the manual offers. The rest of the core imports each from its own module.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from forest_core.tables.errors import TableError
from forest_core.tables.plan import NewCase, Plan, possible_tasks, suggest_plan
from forest_core.tables.reader import original_cells, read_table
from forest_core.tables.table import ReadChoices, Table

if TYPE_CHECKING:
    from forest_core.checks.finding import Finding
    from forest_core.features.dataset import Dataset

__all__ = [
    "NewCase",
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

# Later layers do the work of these two. Importing those layers runs this file first, so it can
# import them only when called.


def check_table(table: Table, plan: Plan) -> list[Finding]:
    """What in the table could mislead, each with its fix."""
    from forest_core.checks import table_checks

    return table_checks.check_table(table, plan)


def prepare(table: Table, plan: Plan) -> Dataset:
    """Encode the table for the engine. Raises TableError if nothing can be learned from it."""
    from forest_core.features import prepare as preparing

    return preparing.prepare(table, plan)

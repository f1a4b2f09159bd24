"""What in a table could mislead."""

from __future__ import annotations

from dataclasses import dataclass

from forest_core.tables.plan import Plan
from forest_core.tables.table import Table


@dataclass(frozen=True)
class Finding:
    """One thing worth knowing. `message` is plain text that holds the user's names: escape it."""

    message: str
    serious: bool = False


def check_table(table: Table, plan: Plan) -> list[Finding]:
    """Findings, the serious ones first."""
    blank = int(table.frame[plan.target].isna().sum())
    return [Finding(f"{blank} rows have no {plan.target} and are left out.")] if blank else []

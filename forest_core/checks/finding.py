"""One thing worth knowing about a table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from forest_core.tables.plan import Plan


@dataclass(frozen=True)
class Finding:
    """One thing worth knowing. `message` is plain text that holds the user's names: escape it."""

    key: str  # the same before and after its fix
    message: str
    serious: bool = False  # the score cannot be taken at face value
    action: str = ""  # the label of its one-click fix, or of the undo once `fixed`
    plan: Plan | None = None  # the plan after that click
    fixed: bool = False
    giveaways: tuple[str, ...] = ()  # columns in use that seem to give the answer away


def giveaway_columns(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for finding in findings for name in finding.giveaways))

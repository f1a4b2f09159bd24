"""What could mislead, each with a button that fixes it or takes the fix back."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from forest_core.evaluation.checks import IMBALANCE, Finding, check_table
from forest_core.tables import Table
from forest_core.tables.table import Remark
from forest_ui.page import note, slow
from forest_ui.session.workspace import Workspace

_BALANCED = "Balanced: each tree now draws equally many rows from every class."


def findings(space: Workspace, label: str | None = None, **options: float) -> list[Finding] | None:
    """The checks of the table and plan in use. None while they are running."""
    table, plan = space.table, space.plan
    return slow(table, ("checks", plan), lambda: check_table(table, plan), label=label, **options)


def doubts(table: Table) -> list[Remark]:
    """Where the reader had to guess, or left data out."""
    return [remark for remark in table.reading.remarks if remark.doubtful]


def show_findings(space: Workspace, found: list[Finding]) -> None:
    if not found:
        note(
            "No giveaway columns, identifiers, copied rows, rare classes or blank answers.",
            "text",
        )
    for index, finding in enumerate(found):
        words, fix = st.columns([4, 1], vertical_alignment="center")
        action, fixed, message = finding.action, finding.fixed, finding.message
        if finding.plan is not None:
            apply: Callable[[], None] = partial(space.change_plan, finding.plan)
        elif finding.key == IMBALANCE:  # its fix is a setting, which the plan knows nothing of
            fixed = space.settings.class_weight == "balanced"
            apply = partial(space.change_settings, class_weight=None if fixed else "balanced")
            if fixed:
                action, message = "Stop balancing", _BALANCED
        with words:
            note(message, "text" if fixed else "warning" if finding.serious else "info")
        if action:
            fix.button(
                action,
                key=f"fix-{index}",
                on_click=apply,
                type="primary" if finding.serious else "secondary",
                width="stretch",
            )

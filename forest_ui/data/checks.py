"""What could mislead, each with a button that fixes it or takes the fix back."""

from __future__ import annotations

import streamlit as st

from forest_core.tables import IMBALANCE, Finding, Table, check_table
from forest_core.tables.table import Remark
from forest_ui.page import note, slow
from forest_ui.state.workspace import Workspace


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
        with st.container(horizontal=True, vertical_alignment="center", key=f"finding-{index}"):
            if finding.key == IMBALANCE:
                _show_imbalance(space, finding)
                continue
            note(
                finding.message,
                "text" if finding.fixed else "warning" if finding.serious else "info",
            )
            if finding.plan is not None:
                st.button(
                    finding.action,
                    key=f"fix-{index}",
                    on_click=space.change_plan,
                    args=(finding.plan,),
                    type="primary" if finding.serious else "secondary",
                    width=170,
                )


def _show_imbalance(space: Workspace, finding: Finding) -> None:
    """Its fix is a setting of the forest, so the plan cannot say whether it has been applied."""
    balanced = space.settings.class_weight == "balanced"
    if balanced:
        note("Balanced: each tree now draws equally many rows from every class.", "text")
    else:
        note(finding.message, "info")
    st.button(
        "Stop balancing" if balanced else finding.action,
        key="fix-imbalance",
        on_click=lambda: space.change_settings(class_weight=None if balanced else "balanced"),
        width=170,
    )

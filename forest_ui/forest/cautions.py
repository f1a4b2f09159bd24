"""Reasons to doubt the verdict."""

from __future__ import annotations

from forest_core.tables import check_table
from forest_ui.page import link_to, note, slow, workspace

_MOST_SHOWN = 2


def cautions() -> None:
    """The checks run beside the page, so that they never hold up its pictures."""
    table, plan = workspace().table, workspace().plan
    findings = slow(
        table, ("checks", plan), lambda: check_table(table, plan), label=None, patience=0
    )
    doubts = [finding.message for finding in findings or () if finding.serious]
    doubts += [remark.text for remark in table.reading.remarks if remark.doubtful]
    if doubts:
        note(" ".join(doubts[:_MOST_SHOWN]), "warning")
        more = len(doubts) - _MOST_SHOWN
        link_to("data", f"See {more} more on Data →" if more > 0 else "Check the data →")

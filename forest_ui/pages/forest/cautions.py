"""Reasons to doubt the verdict."""

from __future__ import annotations

from forest_core.study.alternatives import Alternative, WithoutGiveaways
from forest_ui.page import link_to, note, workspace
from forest_ui.widgets.cautions import doubts, findings

_MOST_SHOWN = 2


def cautions(alternative: Alternative | None) -> None:
    """The checks run beside the page, so that they never hold up its pictures."""
    space = workspace()
    is_stated = isinstance(alternative, WithoutGiveaways)  # the headline names the giveaways
    serious = [finding for finding in findings(patience=0) or () if finding.serious]
    reasons = [finding.message for finding in serious if not (is_stated and finding.giveaways)]
    reasons += [remark.text for remark in doubts(space.table)]
    if reasons:
        note(" ".join(reasons[:_MOST_SHOWN]), "warning")
        more = len(reasons) - _MOST_SHOWN
        link_to("data", f"See {more} more on Data →" if more > 0 else "Check the data →")
    elif is_stated:
        link_to("data", "Check the data →")

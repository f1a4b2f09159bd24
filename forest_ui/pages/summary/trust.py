"""How far to trust it."""

from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.checks import Finding
from forest_core.evaluation.scores import Evaluation
from forest_ui.page import answer, link_to, memo, note, workspace
from forest_ui.present.cautions import cautions, guessed_target
from forest_ui.present.summary.trust import trust_sentences
from forest_ui.session.scores import giveaway_score
from forest_ui.widgets.cautions import findings
from forest_ui.widgets.new_case import new_case_button

_IN_VIEW = 3


def score(forest: Forest, evaluation: Evaluation) -> None:
    study, without = workspace().study, giveaway_score(forest)
    key = "trust", study.threshold, study.positive, without
    answer(*memo(evaluation, key, lambda: trust_sentences(study, evaluation, without)))


def show_cautions(forest: Forest) -> None:
    with st.container(gap="xsmall"):
        new_case_button(forest)
        _confirm_target()
        found = findings(patience=0.05)
        listed = cautions(workspace().study, found or [])
        for caution in listed[:_IN_VIEW]:
            _caution(caution)
        if more := listed[_IN_VIEW:]:
            with st.expander(f"{len(more)} more to check"):
                for caution in more:
                    _caution(caution)
        with st.container(horizontal=True, vertical_alignment="center", key="beside-checks"):
            clean = "" if listed else "The checks found nothing in the table that would mislead."
            note("Checking the table for anything misleading…" if found is None else clean)
            link_to("data", "The data checks")
            link_to("quality", "The score in detail")


def _confirm_target() -> None:
    space = workspace()
    if space.study.target_is_guess:
        with st.container(horizontal=True, vertical_alignment="center", key="beside-guess"):
            note(guessed_target(space.study), "info")
            st.button("Yes, predict it", on_click=space.change_target, args=(space.plan.target,))


def _caution(caution: Finding) -> None:
    key = str(hash(caution.key))
    with st.container(horizontal=True, vertical_alignment="center", key=f"beside-{key}"):
        note(caution.message, "warning")
        if not caution.fixed and (plan := caution.plan):
            fix = partial(workspace().change, f"“{caution.action}”", lambda s: s.with_plan(plan))
            st.button(caution.action, key=f"fix-{key}", on_click=fix)

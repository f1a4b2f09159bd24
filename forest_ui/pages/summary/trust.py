"""How far to trust it."""

from functools import partial

import streamlit as st

from forest_core.checks.table_checks import Finding
from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.sections.cautions import cautions
from forest_core.sections.summary.trust import trust_sentences
from forest_ui.page import answer, link_to, memo, note, workspace
from forest_ui.widgets.cautions import findings
from forest_ui.widgets.scores import alternative_to

_IN_VIEW = 3


def score(forest: Forest, evaluation: Evaluation) -> None:
    study, alternative = workspace().study, alternative_to(forest)
    key = "trust", study.threshold, study.positive, alternative
    answer(*memo(evaluation, key, lambda: trust_sentences(study, evaluation, alternative)))


def show_cautions() -> None:
    with st.container(gap="xsmall"):
        found = findings(patience=0.05)
        listed = cautions(workspace().study, found or [])
        for caution in listed[:_IN_VIEW]:
            _caution(caution)
        if more := listed[_IN_VIEW:]:
            with st.expander(f"{len(more)} more to check"):
                for caution in more:
                    _caution(caution)
        with st.container(horizontal=True, vertical_alignment="center"):
            if found is None:
                note("Checking the table for anything misleading…")
            link_to("data", "The data checks")
            link_to("quality", "The score in detail")


def _caution(caution: Finding) -> None:
    key = str(hash(caution.key))
    with st.container(horizontal=True, vertical_alignment="center", key=f"beside-{key}"):
        note(caution.message, "warning")
        if not caution.fixed and (plan := caution.plan):
            fix = partial(workspace().change, f"“{caution.action}”", lambda s: s.with_plan(plan))
            st.button(caution.action, key=f"fix-{key}", on_click=fix)

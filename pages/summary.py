"""What did it find, can I trust it, and what should I do?"""

import streamlit as st

from forest_core.sections.summary.outcome import shown_outcome
from forest_ui.page import current_forest, stop_page, workspace
from forest_ui.pages.summary import action, drivers, segments, trust
from forest_ui.widgets import scores
from forest_ui.widgets.component import stylesheets
from forest_ui.widgets.question.card import question_card
from forest_ui.widgets.report import report_button, title_and_notes

stylesheets("summary/summary.css", "summary/page.css")
with st.container():
    if not workspace().example:
        question_card()
top, sending = st.columns([4, 1], gap="medium")
with top:
    forest = scores.forest_to_score()
    evaluation = scores.evaluation_of(forest)
    if evaluation is None:
        stop_page()
    trust.score(forest, evaluation)
trust.show_cautions()

forest = current_forest(partial=False)
with sending.container(gap="xsmall"):
    report_button(type="primary")
    title_and_notes()
outcome = shown_outcome(workspace().study)
drivers.section(forest, evaluation, outcome)
segments.section(outcome)
action.section(evaluation, outcome)

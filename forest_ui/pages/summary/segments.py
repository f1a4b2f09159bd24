"""The segments, and the rows of each."""

from functools import partial

import streamlit as st

from forest_core.explain.segments import find_segments
from forest_core.sections import text
from forest_core.sections.summary import wording
from forest_core.sections.summary.outcome import ShownOutcome
from forest_core.sections.summary.segment import segment_html
from forest_ui.page import background, note, page_view
from forest_ui.pages.summary.shared import SummaryView, heading, row_list


def section(outcome: ShownOutcome) -> None:
    dataset, view = outcome.dataset, page_view(SummaryView)
    with st.container(key="part-segments", gap="xsmall"):
        heading(wording.SEGMENTS)
        work = partial(find_segments, dataset, outcome.positive)
        key = "segments", outcome.positive
        found = background(dataset, key, work, label="Looking for segments", patience=0.05)
        if found is None:
            return
        note(wording.segments_sentence(outcome, found), "text")
        for number, segment in enumerate(wording.high_to_low(found), 1):
            listed = view.listed == segment.rule
            with st.container(horizontal=True, vertical_alignment="center", key=f"beside-{number}"):
                st.html(segment_html(outcome, segment))
                st.button(
                    f"{'Hide' if listed else 'List'} the {text.md(dataset.noun.many)}",
                    key=f"summary-list-{number}",
                    on_click=setattr,
                    args=(view, "listed", None if listed else segment.rule),
                )
            if listed:
                row_list(segment.rows, "summary-segment", f"segment-{number}")

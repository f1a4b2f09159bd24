"""The segments, and the rows of each."""

import streamlit as st

from forest_core.sections import text
from forest_core.sections.blocks import SegmentLine
from forest_core.sections.summary import sections
from forest_core.study.study import Study
from forest_ui.page import page_view, result_of, show
from forest_ui.pages.summary.shared import PATIENCE, SummaryView, heading, row_list


def show_segments(study: Study) -> None:
    with st.container(key="part-segments", gap="xsmall"):
        heading(sections.SEGMENTS)
        for number, block in enumerate(
            result_of(sections.segments, study, patience=PATIENCE) or ()
        ):
            if isinstance(block, SegmentLine):
                _with_rows(block, number, study.dataset.noun.many)
            else:
                show([block])


def _with_rows(line: SegmentLine, number: int, many: str) -> None:
    view, segment = page_view(SummaryView), line.segment
    listed = view.listed == segment.rule
    with st.container(horizontal=True, vertical_alignment="center", key=f"beside-{number}"):
        show([line])
        st.button(
            f"{'Hide' if listed else 'List'} the {text.md(many)}",
            key=f"summary-list-{number}",
            on_click=setattr,
            args=(view, "listed", None if listed else segment.rule),
        )
    if listed:
        row_list(segment.rows, "summary-segment", f"segment-{number}")

"""The tab that follows a forward test through time."""

import streamlit as st

from forest_core.sections import analyses, text
from forest_core.sections.blocks import Chart
from forest_core.sections.quality import sections
from forest_core.study.study import Study
from forest_ui.page import at_once, note, page_view
from forest_ui.pages.quality.view import QualityView
from forest_ui.render.screen import show_figure
from forest_ui.widgets.choices import one_of


def show_course(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        section = sections.latest_times if _wants_latest(study) else sections.over_time
        (chart,) = at_once(section, study)
        assert isinstance(chart, Chart)
        note(chart.caption)
    show_figure(chart)


def _wants_latest(study: Study) -> bool:
    """Offered where each point of the whole course averages a number over several moments."""
    course = at_once(analyses.course, study)
    if study.dataset.is_classification or not (course and course.step):
        return False
    many = text.md(study.dataset.noun.many)
    spans = {False: f"All the tested {many}", True: "The latest, in detail"}
    return bool(
        one_of("Show", page_view(QualityView), "latest", spans, label_visibility="collapsed")
    )

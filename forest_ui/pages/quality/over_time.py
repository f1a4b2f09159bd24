"""The tab that follows a forward test through time."""

import streamlit as st

from forest_core.evaluation.over_time import course_of
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality.time_figure import course_caption, course_figure
from forest_ui.page import chart, memo, note, page_view, workspace
from forest_ui.pages.quality.view import QualityView
from forest_ui.widgets.choices import one_of


def course(evaluation: Evaluation) -> None:
    dataset, positive = evaluation.dataset, workspace().study.positive
    shown = memo(evaluation, ("course", positive), lambda: course_of(evaluation, positive))
    latest = False
    with st.container(horizontal=True, vertical_alignment="center"):
        if shown.step and not dataset.is_classification:
            view, many = page_view(QualityView), text.md(dataset.noun.many)
            spans = {False: f"All the tested {many}", True: "The latest, in detail"}
            latest = one_of("Show", view, "latest", spans, label_visibility="collapsed")
        if latest:
            shown = memo(evaluation, "latest", lambda: course_of(evaluation, positive, latest=True))
        note(course_caption(dataset, shown, positive))
    figure = memo(
        evaluation, ("figure", positive, latest), lambda: course_figure(dataset, shown, positive)
    )
    chart(figure, key="over_time", alt="Actual against predicted over time", view=latest)

"""What drives it."""

from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.contrasts import Contrast, top_contrasts
from forest_core.sections import text
from forest_core.sections.drivers.figures import importance_bars
from forest_core.sections.drivers.wording import importance_answer, importance_legend
from forest_core.sections.summary import wording
from forest_core.sections.summary.figures import contrast_figure
from forest_core.sections.summary.outcome import ShownOutcome
from forest_ui.page import background, chart, controlled, note, workspace
from forest_ui.pages.summary.shared import heading
from forest_ui.widgets.rankings import importance_of

_PATIENCE = 0.05  # the score is on screen already, and each part fills in as it comes


def section(forest: Forest, evaluation: Evaluation, outcome: ShownOutcome) -> None:
    dataset = forest.dataset
    with st.container(key="part-drivers", gap="xsmall"):
        heading(
            wording.DRIVERS, "drivers", f"Every column, and why each {text.md(dataset.noun.one)}"
        )
        found = importance_of(forest, evaluation)
        if found is not None:
            note(importance_answer(dataset, found)[0], "text")
        if found is not None and found.beyond_chance:
            bars = importance_bars(dataset, found, most=wording.MOST_RANKED)
            chart(bars, key="summary-ranking", alt=f"What drives {text.target(dataset)}")
            note(importance_legend(found, wording.MOST_RANKED))
        if outcome.is_rate:
            _class_picker(outcome)
        if found is None:
            return
        contrasts = background(
            forest,
            ("contrasts", outcome.positive),
            partial(top_contrasts, forest, evaluation, found, outcome.positive),
            label="Measuring how each acts",
            patience=_PATIENCE,
        )
        for first in range(0, len(contrasts or ()), 2):
            for place, one in zip(
                st.columns(2, gap="medium"), (contrasts or [])[first:], strict=False
            ):
                with place.container(gap="xxsmall"):
                    _contrast(outcome, one)
        if contrasts:
            note(wording.contrasts_legend(outcome))


def _contrast(outcome: ShownOutcome, found: Contrast) -> None:
    title = wording.contrast_title(outcome.dataset, found)
    st.subheader(text.md(title), anchor=False)
    note(wording.contrast_sentence(outcome, found), "text")
    figure = contrast_figure(outcome, found)
    chart(figure, key=f"summary-column-{found.column}", alt=f"{outcome.title}, by {title}")


def _class_picker(outcome: ShownOutcome) -> None:
    names = text.short_names(outcome.dataset.target.labels, 40)

    def look_for(name: str) -> None:
        workspace().change("the class to look for", lambda s: s.looking_for(names.index(name)))

    with st.container(horizontal=True, vertical_alignment="center", key="looked-for"):
        target = text.md(text.target(outcome.dataset))
        st.markdown(
            f"The rest of this page is about {text.md(outcome.noun.many)} whose {target} is"
        )
        controlled(
            st.selectbox,
            "Class to look for",
            current=names[outcome.positive],
            on_change=look_for,
            key="summary-class",
            options=names,
            label_visibility="collapsed",
            width=260,
        )

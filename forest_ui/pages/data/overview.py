"""The top of the Data page: the verdict, the task, and pasting."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from forest_core.evaluation.checks import Finding
from forest_core.tables import possible_tasks
from forest_ui.page import answer, controlled, memo
from forest_ui.present import text
from forest_ui.session.tab import browser_reading
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.cautions import doubts

_TASKS = {"classification": "Classes", "regression": "A number"}


def show_verdict(space: Workspace, found: list[Finding] | None) -> None:
    n_rows, n_columns = space.table.frame.shape
    sentence = f"Read {text.count(n_rows, 'row')} and {text.count(n_columns, 'column')}."
    if serious := sum(finding.serious for finding in found or ()):
        sentence += f" {text.count(serious, 'thing')} could mislead you."
    elif found is not None:
        sentence += " The checks found nothing serious."
    if guesses := len(doubts(space.table)):
        sentence += f" Look over {text.count(guesses, 'point')} in how it was read."

    dataset = space.dataset
    kind = text.count(dataset.n_classes, "class", "classes") if dataset.n_classes else "a number"
    answer(
        sentence,
        f"From {space.table.name}, the forest learns “{dataset.target.name}” ({kind}) using "
        f"{text.count(len(dataset.columns), 'column')} and {text.count(dataset.n_rows, 'row')}.",
    )


def show_toolbar(space: Workspace) -> None:
    table, plan = space.table, space.plan
    tasks = memo(table, ("tasks", plan.target), lambda: possible_tasks(table, plan.target))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(tasks) > 1:
            controlled(
                st.radio,
                f"Predict {text.md(text.shorten(plan.target))} as",
                current=plan.task,
                on_change=lambda task: space.change(
                    f"predicting {_TASKS[task].lower()}",
                    lambda study: study.with_plan(replace(study.plan, task=task)),
                ),
                key="task",
                options=list(_TASKS),
                format_func=_TASKS.get,
                horizontal=True,
                help="As classes (classification), each value is a separate answer and the trees "
                "vote. As a number (regression), near misses count and the trees are averaged.",
            )
            st.space("stretch")
        with st.popover("Paste cells"), st.form("paste", clear_on_submit=True, border=False):
            st.text_area(
                "Copy cells in a spreadsheet, with their column names, and paste them here",
                key="pasted",
                height=200,
                width=480,
            )
            st.form_submit_button(
                "Use these cells",
                type="primary",
                on_click=lambda: space.open_file(
                    "Pasted cells", st.session_state["pasted"].encode(), browser_reading()
                ),
            )

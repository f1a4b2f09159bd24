"""Which table, and which of its columns to predict."""

from __future__ import annotations

from collections import Counter

import streamlit as st

from forest_core.sections import text
from forest_ui.session.examples import EXAMPLES
from forest_ui.session.tab import browser_reading
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.controls import controlled
from forest_ui.widgets.prose import note
from forest_ui.widgets.uploader import file_taker


def table_chooser(space: Workspace) -> None:
    own = _own_tables(space)
    titles = {key: f"Yours: {name}" for key, name in own.items()}
    titles |= {key: example.title for key, example in EXAMPLES.items()}
    keys = {title: key for key, title in titles.items()}
    controlled(
        st.selectbox,
        "Table",
        current=titles[space.entry.key],
        on_change=lambda title: space.open_kept(keys[title]),
        key="table",
        options=list(keys),
    )
    with st.container(key="about-table", gap=None):
        note(_about(space))
        if own:
            _kept_work(space, own)
    file_taker(
        "Upload your own table",
        lambda name, data: space.open_file(name, data, browser_reading()),
        "upload",
        help="A spreadsheet, CSV or other table, or a file made by Save work.",
    )
    controlled(
        st.selectbox,
        "Column to predict",
        current=space.plan.target,
        on_change=space.change_target,
        key="target",
        options=list(space.table.frame.columns),
    )


def _own_tables(space: Workspace) -> dict[str, str]:
    """By key, the latest first. Tables of one name are numbered."""
    names = {listed.key: listed.name for listed in space.library.recent}
    names.setdefault(space.entry.key, space.study.file.name)
    seen: Counter[str] = Counter()
    for key in sorted(names):  # keys begin with the time, so a number stays with its table
        seen[name := names[key]] += 1
        names[key] += f" ({seen[name]})" * (seen[name] > 1)
    return {key: name for key, name in names.items() if key not in EXAMPLES}


def _about(space: Workspace) -> str:
    if space.example:
        return f"{EXAMPLES[space.example].about} {EXAMPLES[space.example].credit}"
    n_rows, n_columns = space.table.frame.shape
    return f"{text.count(n_rows, 'row')} and {text.count(n_columns, 'column')}."


def _kept_work(space: Workspace, own: dict[str, str]) -> None:
    menu = st.popover("Recent work", type="tertiary", key="recent-work", on_change="rerun")
    if not menu.open:
        return
    with menu:
        where = space.library.store.described
        note(f"Your work is kept as you go, {where}. Only this browser can open it.")
        for key, name in own.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                note(name, "text")
                st.button("Forget", key=f"forget-{key}", on_click=space.forget, args=(key,))

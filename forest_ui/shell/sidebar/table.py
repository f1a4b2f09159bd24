"""Which table, and which of its columns to predict."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain, count

import streamlit as st

from forest_core.sections import text
from forest_ui.session.entries import Listed
from forest_ui.session.examples import EXAMPLES
from forest_ui.session.library import UNFORGET_MINUTES
from forest_ui.session.tab import browser_reading
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.controls import controlled
from forest_ui.widgets.prose import note
from forest_ui.widgets.row_button import row_button
from forest_ui.widgets.uploader import file_taker

_FAULTS = {"damaged": "damaged", "newer": "needs a newer app"}


def table_chooser(space: Workspace) -> None:
    own = _own_tables(space)
    offered = {space.entry.key, *(listed.key for listed in space.library.recent)}
    titles = {key: f"Yours: {name}" for key, name in own.items() if key in offered}
    titles |= {key: example.title for key, example in EXAMPLES.items()}
    keys = {title: key for key, title in titles.items()}

    def choose(title: str) -> None:
        if title in keys:  # the list on screen may be older than this one
            space.open_kept(keys[title])

    controlled(
        st.selectbox,
        "Table",
        current=titles[space.entry.key],
        on_change=choose,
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
    """Distinct names by key, the latest first.

    Those just forgotten are among them, so that no other table takes over a name on screen.
    """
    tables = {listed.key: listed for listed in [*space.library.recent, *space.library.forgotten]}
    tables.setdefault(space.entry.key, Listed(space.entry.key, space.study.file.name))
    names: dict[str, str] = {}
    for key in sorted(tables.keys() - EXAMPLES.keys()):  # the oldest keeps the plain name
        listed = tables[key]
        name = f"{listed.name} ({_FAULTS[listed.fault]})" if listed.fault else listed.name
        numbered = (f"{name} ({n})" for n in count(2))
        names[key] = next(free for free in chain([name], numbered) if free not in names.values())
    return {key: names[key] for key in tables if key in names}


def _about(space: Workspace) -> str:
    if space.example:
        return f"{EXAMPLES[space.example].about} {EXAMPLES[space.example].credit}"
    n_rows, n_columns = space.table.frame.shape
    size = f"{text.count(n_rows, 'row')} and {text.count(n_columns, 'column')}."
    store = space.library.store
    return f"{size} This server keeps it {store.how_long}." if store.expires else size


def _kept_work(space: Workspace, names: dict[str, str]) -> None:
    menu = st.popover("Recent work", type="tertiary", key="recent-work", on_change="rerun")
    if not menu.open:
        return
    library, store = space.library, space.library.store

    def rows(tables: list[Listed], label: str, action: Callable[[str], None]) -> None:
        for key in (listed.key for listed in tables if listed.key in names):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                note(names[key], "text")
                row_button(label, partial(action, key), key=f"{label}-{key}")

    with menu:
        kept = f"Your work is kept as you go, {store.where}, {store.how_long}."
        note(f"{kept} Only this browser can open it.")
        rows(library.recent, "Forget", space.forget)
        if forgotten := library.forgotten:
            note(f"Forgotten. You can bring a table back for {UNFORGET_MINUTES} minutes.")
            rows(forgotten, "Bring back", space.bring_back)

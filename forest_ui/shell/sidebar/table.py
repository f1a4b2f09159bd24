"""Which table, and which of its columns to predict."""

from __future__ import annotations

import streamlit as st

from forest_ui.present import text
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.url import OWN_TABLE
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.controls import controlled
from forest_ui.widgets.prose import note
from forest_ui.widgets.uploader import file_taker


def table_chooser(space: Workspace) -> None:
    titles = {key: example.title for key, example in EXAMPLES.items()}
    if space.own is not None:
        titles = {OWN_TABLE: f"Yours: {space.own.table.name}"} | titles
    controlled(
        st.selectbox,
        "Table",
        current=titles[space.example or OWN_TABLE],
        on_change=lambda title: _choose(space, {v: k for k, v in titles.items()}.get(title)),
        key="table",
        options=list(titles.values()),
    )
    note(_about(space))
    kinds = "CSV, text, Excel, OpenDocument or Parquet, or a work saved from the Predict page."
    file_taker("Upload your own table", space.open_file, "upload", help=kinds)
    controlled(
        st.selectbox,
        "Column to predict",
        current=space.plan.target,
        on_change=space.change_target,
        key="target",
        options=list(space.table.frame.columns),
    )


def _about(space: Workspace) -> str:
    if space.example:
        return f"{EXAMPLES[space.example].about} {EXAMPLES[space.example].credit}"
    n_rows, n_columns = space.table.frame.shape
    return f"{text.count(n_rows, 'row')} and {text.count(n_columns, 'column')}."


def _choose(space: Workspace, key: str | None) -> None:
    own = space.own
    if key == OWN_TABLE and own is not None:
        space.open_table(own.table.name, lambda: own)
    elif key in EXAMPLES:
        space.open_table(EXAMPLES[key].title, lambda: load_example(key))

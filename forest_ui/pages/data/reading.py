"""How the file was read: each of the reader's remarks beside the control that changes it."""

from __future__ import annotations

from collections.abc import Iterable

import streamlit as st

from forest_core.tables import ReadChoices
from forest_core.tables.files.peek import Peek, peek
from forest_core.tables.table import Remark
from forest_ui.page import note, slow
from forest_ui.present import text
from forest_ui.session.workspace import RefusedFile, Workspace
from forest_ui.widgets.read_choices import Control, draw_control, reading_controls


def show_reading(space: Workspace) -> None:
    table, reading = space.table, space.table.reading
    top = slow(table, "peek", lambda: peek(table.source, reading.used), label=None)
    controls = reading_controls(top or Peek(sheets=reading.sheets), reading.used)
    if all(remark.choice == "kinds" for remark in reading.remarks):
        note("The table was found as it stands: no row or column had to be skipped.", "text")

    def draw(control: Control) -> None:
        draw_control(control, table.choices, reading.used, space.change_choices, "read")

    unremarked = []
    for control in controls:
        remarks = [remark for remark in reading.remarks if remark.choice == control.choice]
        if not remarks and getattr(table.choices, control.choice) is getattr(
            ReadChoices, control.choice
        ):
            unremarked.append(control)
            continue
        with st.container(
            horizontal=True, vertical_alignment="bottom", key=f"about-{control.choice}"
        ):
            draw(control)
            with st.container(gap="xsmall"):
                show_remarks(remarks)
    placed = {"kinds", *(control.choice for control in controls)}
    show_remarks(remark for remark in reading.remarks if remark.choice not in placed)
    if unremarked:
        with st.expander("Read it another way"), st.container(horizontal=True):
            for control in unremarked:
                draw(control)


def show_remarks(remarks: Iterable[Remark]) -> None:
    for remark in remarks:
        note(remark.text, "warning" if remark.doubtful else "text")


def show_refused(space: Workspace, file: RefusedFile) -> None:
    """Other choices may mend a file that could not be used."""
    top = slow(file, "peek", lambda: peek(file.data, file.choices), label=None)
    if top is None or not top.rows:
        return

    def retry(choices: ReadChoices) -> None:
        space.open_file(file.name, file.data, choices)

    with st.container(border=True, key="refused"):
        st.header(f"Try reading {text.md(file.name)} another way", anchor=False)
        with st.container(horizontal=True):
            for control in reading_controls(top, file.choices):
                draw_control(control, file.choices, ReadChoices(), retry, "retry")

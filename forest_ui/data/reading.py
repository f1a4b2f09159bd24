"""How the file was read: each of the reader's remarks beside the control that changes it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from forest_core.tables import ReadChoices
from forest_core.tables.files.peek import Peek, peek
from forest_core.tables.files.separator import NO_SEPARATOR, SEPARATORS
from forest_core.tables.files.text import ENCODINGS
from forest_core.tables.table import Remark
from forest_ui import text
from forest_ui.page import controlled, note, slow
from forest_ui.state.workspace import RefusedFile, Workspace

_AUTOMATIC = "Automatic"
_CONTROL_WIDTH = 250
_ONLY_IN_DOUBT = " A column whose own values settle the matter is always read their way."
_HELP = {
    "decimal": "Decides whether 1,286 is about one or about a thousand." + _ONLY_IN_DOUBT,
    "day_first": "Decides whether 01/02/2024 is in January or February." + _ONLY_IN_DOUBT,
    "keep_all_rows": "Rows of units, totals and footnotes, and rows with too many cells.",
}


@dataclass(frozen=True)
class _Control:
    choice: str  # a field of ReadChoices
    label: str
    options: dict[Any, str]


def show_reading(space: Workspace) -> None:
    table, reading = space.table, space.table.reading
    top = slow(table, "peek", lambda: peek(table.source, reading.used), label=None)
    controls = _controls(top or Peek(sheets=reading.sheets), reading.used)
    if all(remark.choice == "kinds" for remark in reading.remarks):
        note("The table was found as it stands: no row or column had to be skipped.", "text")

    def draw(control: _Control) -> None:
        _draw(control, table.choices, reading.used, space.change_choices, "read")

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
        st.subheader(f"Try reading {text.md(file.name)} another way", anchor=False)
        with st.container(horizontal=True):
            for control in _controls(top, file.choices):
                _draw(control, file.choices, ReadChoices(), retry, "retry")


def _controls(top: Peek, used: ReadChoices) -> list[_Control]:
    """The choices that apply to this kind of file."""
    controls = []
    if len(top.sheets) > 1:
        controls.append(_Control("sheet", "Sheet", {name: name for name in top.sheets}))
    if top.rows:
        word = "Line" if top.is_text else "Row"
        rows = {number: f"{word} {number}: {start}" for number, start in top.rows.items()}
        kept = {False: "Skip them", True: "Keep them as data"}
        controls.append(_Control("header_row", "Column names", {0: "The file has none"} | rows))
        controls.append(_Control("keep_all_rows", "Odd rows", kept))
    if top.is_text:
        separators = {mark: name.capitalize() for mark, name in SEPARATORS.items()}
        separators |= {":": "Colons", NO_SEPARATOR: "None: one column"}
        controls.append(_Control("separator", "Separator", separators))
        controls.append(_Control("encoding", "Encoding", ENCODINGS))
    controls.append(
        _Control("decimal", "Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"})
    )
    if used.day_first is not None:
        order = {True: "Day first: 31/01/2024", False: "Month first: 01/31/2024"}
        controls.append(_Control("day_first", "Date order", order))
    return controls


def _draw(
    control: _Control,
    choices: ReadChoices,
    used: ReadChoices,
    apply: Callable[[ReadChoices], None],
    prefix: str,
) -> None:
    """A select box that shows the user's choice, or else the reader's."""
    chosen = getattr(choices, control.choice)
    current = getattr(used, control.choice) if chosen is None else chosen
    labels = dict(control.options)
    if current is None or (chosen is not None and control.choice != "keep_all_rows"):
        labels = {None: _AUTOMATIC} | labels
    labels.setdefault(current, str(current))
    values = {label: value for value, label in labels.items()}

    def change(label: str) -> None:
        # Another sheet is another table, to which the other choices do not apply.
        base = ReadChoices() if control.choice == "sheet" else choices
        if label in values:
            apply(replace(base, **{control.choice: values[label]}))

    controlled(
        st.selectbox,
        control.label,
        current=labels[current],
        on_change=change,
        key=f"{prefix}-{control.choice}",
        options=list(values),
        help=_HELP.get(control.choice),
        width=_CONTROL_WIDTH,
    )

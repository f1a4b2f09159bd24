"""The controls that change how a file is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from forest_core.tables import ReadChoices
from forest_core.tables.files.decoding import ENCODINGS
from forest_core.tables.files.peek import Peek
from forest_core.tables.files.separator import NO_SEPARATOR, SEPARATORS
from forest_core.tables.table import KINDS, Kind
from forest_ui.widgets.controls import controlled

_AUTOMATIC = "Automatic"
_CONTROL_WIDTH = 250
_ONLY_IN_DOUBT = " A column whose own values settle the matter is always read their way."
_HELP = {
    "decimal": "Decides whether 1,286 is about one or about a thousand." + _ONLY_IN_DOUBT,
    "day_first": "Decides whether 01/02/2024 is in January or February." + _ONLY_IN_DOUBT,
    "keep_all_rows": "Rows of units, totals and footnotes, and rows with too many cells.",
    "keep_codes": "Values such as -999 far from all others, and codes that the file calls missing.",
}


@dataclass(frozen=True)
class Control:
    choice: str  # a field of ReadChoices
    label: str
    options: dict[Any, str]


def reading_controls(top: Peek, used: ReadChoices) -> list[Control]:
    """The choices that apply to this kind of file."""
    controls = []
    if len(top.members) > 1:
        controls.append(Control("member", "File", {name: name for name in top.members}))
    if top.has_labels:
        names = {False: "Their short names", True: "Their labels"}
        controls.append(Control("long_names", "Column names", names))
    if len(top.sheets) > 1:
        controls.append(Control("sheet", "Sheet", {name: name for name in top.sheets}))
    if top.rows:
        word = "Line" if top.is_text else "Row"
        rows = {number: f"{word} {number}: {start}" for number, start in top.rows.items()}
        kept = {False: "Skip them", True: "Keep them as data"}
        controls.append(Control("header_row", "Column names", {0: "The file has none"} | rows))
        controls.append(Control("keep_all_rows", "Odd rows", kept))
    if top.is_text:
        separators = {mark: name.capitalize() for mark, name in SEPARATORS.items()}
        separators |= {":": "Colons", NO_SEPARATOR: "None: one column"}
        controls.append(Control("separator", "Separator", separators))
        controls.append(Control("encoding", "Encoding", ENCODINGS))
    controls.append(
        Control("decimal", "Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"})
    )
    if used.day_first is not None:
        order = {True: "Day first: 31/01/2024", False: "Month first: 01/31/2024"}
        controls.append(Control("day_first", "Date order", order))
    codes = {False: "Read them as blank", True: "Keep them as values"}
    return [*controls, Control("keep_codes", "Codes for “no value”", codes)]


def draw_control(
    control: Control,
    choices: ReadChoices,
    used: ReadChoices,
    apply: Callable[[ReadChoices], None],
    prefix: str,
) -> None:
    """A select box that shows the user's choice, or else the reader's."""
    chosen = getattr(choices, control.choice)
    current = getattr(used, control.choice) if chosen is None else chosen
    labels = dict(control.options)
    if current is None or (chosen is not None and getattr(ReadChoices, control.choice) is None):
        labels = {None: _AUTOMATIC} | labels
    labels.setdefault(current, str(current))
    values = {label: value for value, label in labels.items()}

    def change(label: str) -> None:
        base = choices
        if control.choice in ("sheet", "member"):  # another table: the other choices do not apply
            base = ReadChoices(language=choices.language, member=choices.member)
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


def draw_kind_control(
    kinds: Mapping[str, Kind],
    choices: ReadChoices,
    apply: Callable[[ReadChoices], None],
    prefix: str,
) -> None:
    """A column and its kind, for a file that has no list of its columns on the page."""
    name = st.selectbox(
        "Column to read another way", list(kinds), key=f"{prefix}-column", width=_CONTROL_WIDTH
    )
    others = {column: kind for column, kind in choices.kinds if column != name}
    labels = {kind.capitalize(): kind for kind in KINDS}

    def change(label: str) -> None:
        chosen = {name: labels[label]} if label in labels else {}
        apply(replace(choices, kinds=tuple((others | chosen).items())))

    controlled(
        st.selectbox,
        "Read it as",
        current=dict(choices.kinds).get(name, kinds[name]).capitalize(),
        on_change=change,
        key=f"{prefix}-kind",
        options=[_AUTOMATIC] * (name in dict(choices.kinds)) + list(labels),
        width=_CONTROL_WIDTH,
    )

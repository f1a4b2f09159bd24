"""Choosing which rows to predict, and reading and scoring them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.export import is_work_file
from forest_core.study.predictions import Scored, blank_target_rows, score_out_of_bag, score_rows
from forest_core.tables import ReadChoices, Table, TableError, read_table
from forest_core.tables.files.peek import Peek, peek
from forest_core.tables.table import Remark
from forest_core.tables.words import quote, quoted
from forest_ui.page import controlled, memo, note, slow, watched, workspace
from forest_ui.pages.data.reading import show_remarks
from forest_ui.pages.predict.desk import Rows, Upload, desk
from forest_ui.paths import UPCOMING_GAMES
from forest_ui.present import text
from forest_ui.widgets.read_choices import draw_control, reading_controls
from forest_ui.widgets.uploader import file_taker

NOUNS: dict[Rows, str] = {"training": "training row", "blank": "unanswered row", "new": "new row"}

_PATIENCE = 0.7


def uploader() -> None:
    space, mine = workspace(), desk()
    with st.container(border=True, gap="xsmall", key="new-rows"):
        st.header("Predict new rows", anchor=False)
        needed = space.dataset.encoder.names
        note(f"Upload rows with {quoted(needed, 2)}, in any order. Other columns are kept.")
        file_taker("New rows", mine.take, "new-file", label_visibility="collapsed")
        if space.example == "saints":
            st.button(
                "Try three upcoming games",
                on_click=lambda: mine.take(UPCOMING_GAMES.name, UPCOMING_GAMES.read_bytes()),
                width="stretch",
            )


def choose_rows() -> Rows:
    """Offer the kinds of rows that there are, and return the chosen one."""
    space, mine = workspace(), desk()
    blank = memo(space.dataset, "blank rows", lambda: blank_target_rows(space.table, space.dataset))
    labels: dict[Rows, str] = {"training": "Training rows"}
    if len(blank):
        target = text.md(text.shorten(space.plan.target, 20))
        labels["blank"] = f"{text.count(len(blank), 'row')} with no {target}"
    if mine.upload:
        labels["new"] = f"New rows: {text.md(text.shorten(mine.upload.name, 24))}"
    if mine.rows not in labels:
        mine.rows = "training"
    if len(labels) > 1:
        controlled(
            st.segmented_control,
            "Rows to predict",
            current=labels[mine.rows],
            on_change=lambda label: setattr(mine, "rows", {v: k for k, v in labels.items()}[label]),
            key=f"predict-rows-{hash(tuple(labels.values()))}",
            options=list(labels.values()),
            required=True,
            label_visibility="collapsed",
        )
    return mine.rows


def scored_rows(forest: Forest, rows: Rows) -> Scored | None:
    """None until they are scored. Raises TableError if they cannot be."""
    table, upload = workspace().table, desk().upload
    if rows == "training":
        score = partial(score_out_of_bag, forest, table)
    elif rows == "blank":
        score = partial(score_rows, forest, table, blank_target_rows(table, forest.dataset))
    elif upload is not None and (new := _read(upload)) is not None:
        table, score = new, partial(score_rows, forest, new, None)
    else:
        return None
    return watched((forest, table), rows, score, label="Predicting", patience=_PATIENCE)


def reading_doubts(table: Table) -> None:
    show_remarks(filter(_pressing, table.reading.remarks))


def _pressing(remark: Remark) -> bool:
    """A row that was skipped gets no prediction, which must not go unnoticed."""
    return remark.doubtful or remark.choice == "keep_all_rows"


def reading_details(upload: Upload, table: Table | None) -> None:
    """What the reader assumed about the new file, and the controls that change it."""
    if is_work_file(upload.data, upload.name):
        return
    remarks = table.reading.remarks if table else ()
    used = table.reading.used if table else upload.choices
    fold = st.expander("How the new file was read", key="new-reading", on_change="rerun")
    if not fold.open:
        return

    def change(choices: ReadChoices) -> None:
        desk().upload = replace(upload, choices=choices)

    with fold:
        show_remarks(remark for remark in remarks if not _pressing(remark))
        top = slow(None, ("peek", upload.digest, used), lambda: peek(upload.data, used), label=None)
        with st.container(horizontal=True):
            for control in reading_controls(top or Peek(), used):
                draw_control(control, upload.choices, used, change, "new")


def _read(upload: Upload) -> Table | None:
    if is_work_file(upload.data, upload.name):
        raise TableError(
            f"{quote(upload.name)} is saved work. Upload it in the sidebar to open it."
        )
    like = workspace().table
    read = partial(read_table, upload.data, upload.choices, name=upload.name, like=like)
    key = ("new rows", upload.name, upload.digest, upload.choices)
    return slow(like, key, read, label="Reading the new rows", patience=_PATIENCE)

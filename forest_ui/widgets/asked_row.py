"""The row whose votes and path are shown: the selected one, or one typed in its place."""

import numpy as np
import streamlit as st

from forest_core.explain.votes.asked_row import AskedRow
from forest_core.features.dataset import Dataset
from forest_ui.session.tab import workspace
from forest_ui.session.view import TypedRow
from forest_ui.widgets.prose import note


def current_asked_row(dataset: Dataset) -> AskedRow:
    """A typed or changed row lasts until another row is selected or the dataset changes."""
    view = workspace().view
    if (typed := view.typed_row) is None:
        return AskedRow.of_row(dataset, view.row)
    original, x = np.array(typed.original), np.array(typed.x)
    return AskedRow(dataset, typed.origin, original, x, typed.source_row, dict(typed.new_levels))


def set_asked_row(asked: AskedRow) -> None:
    original, x = tuple(asked.original.tolist()), tuple(asked.x.tolist())
    typed = TypedRow(asked.origin, original, x, asked.source_row, tuple(asked.new_levels.items()))
    workspace().view.typed_row = typed if asked.row is None else None


def select_row(row: int | None = None) -> None:
    """Return to a row of the table: this one, or else the one that was selected last."""
    workspace().select(row=workspace().view.row if row is None else row)


def asked_row_notice(asked: AskedRow) -> None:
    """Say so when the row on show is not the table's own, and offer the way back."""
    if asked.row is not None:
        return
    columns = asked.dataset.columns
    changes = [f"{columns[j].name} is {asked.show(j)}" for j in asked.changed]
    listed = "; ".join(changes[:3]) + (f"; and {len(changes) - 3} more" if changes[3:] else "")
    table_row = AskedRow.of_row(asked.dataset, workspace().view.row)
    with st.container(horizontal=True, vertical_alignment="center"):
        note(f"Following {asked.name}{': ' if listed else ''}{listed}.", "info")
        st.button(f"Back to {table_row.name}", on_click=select_row)

"""The row whose votes and path are shown: the selected one, or one typed in its place."""

import numpy as np
import streamlit as st

from forest_core.explain.votes.asked_row import AskedRow
from forest_core.features.dataset import Dataset
from forest_ui.session.tab import workspace
from forest_ui.widgets.prose import note

_KEY = "asked"


def current_asked_row(dataset: Dataset) -> AskedRow:
    """A typed or changed row lasts until another row is selected or the table changes."""
    space = workspace()
    kept = space.values.get(_KEY)
    if kept is None or kept["selected"] != space.row:
        space.values.pop(_KEY, None)
        return AskedRow.of_row(dataset, space.row)
    original, x = np.array(kept["original"]), np.array(kept["x"])
    return AskedRow(dataset, kept["origin"], original, x, kept["source"], dict(kept["new_levels"]))


def set_asked_row(asked: AskedRow) -> None:
    space = workspace()
    space.values[_KEY] = {
        "selected": space.row,
        "origin": asked.origin,
        "original": asked.original.tolist(),
        "x": asked.x.tolist(),
        "source": asked.source_row,
        "new_levels": list(asked.new_levels.items()),
    }


def select_row(row: int | None = None) -> None:
    """Return to a row of the table: this one, or else the one that was selected last."""
    workspace().values.pop(_KEY, None)
    workspace().select(row=row)


def select_cell(tree: int | None = None, row: int | None = None) -> None:
    """Like `Workspace.select`, but naming a row also ends any changes to it."""
    workspace().select(tree=tree)
    if row is not None:
        select_row(row)


def asked_row_notice(asked: AskedRow) -> None:
    """Say so when the row on show is not the table's own, and offer the way back."""
    if asked.row is not None:
        return
    columns = asked.dataset.columns
    changes = [f"{columns[j].name} is {asked.show(j)}" for j in asked.changed]
    listed = "; ".join(changes[:3]) + (f"; and {len(changes) - 3} more" if changes[3:] else "")
    table_row = AskedRow.of_row(asked.dataset, workspace().row)
    with st.container(horizontal=True, vertical_alignment="center"):
        note(f"Following {asked.name}{': ' if listed else ''}{listed}.", "info")
        st.button(f"Back to {table_row.name}", on_click=select_row)

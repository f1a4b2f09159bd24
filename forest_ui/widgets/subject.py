"""The row whose votes and path are shown: the selected one, or one typed in its place."""

import numpy as np
import streamlit as st

from forest_core.analysis.votes.subject import Subject
from forest_core.tables.encoding import Dataset
from forest_ui.state.session import workspace
from forest_ui.widgets.prose import note

_KEY = "subject"


def current_subject(dataset: Dataset) -> Subject:
    """A typed or changed row lasts until another row is selected or the table changes."""
    space = workspace()
    kept = space.values.get(_KEY)
    if kept is None or kept["selected"] != space.row:
        space.values.pop(_KEY, None)
        return Subject.of_row(dataset, space.row)
    original, x = np.array(kept["original"]), np.array(kept["x"])
    return Subject(dataset, kept["origin"], original, x, kept["source"], dict(kept["new_levels"]))


def set_subject(subject: Subject) -> None:
    space = workspace()
    space.values[_KEY] = {
        "selected": space.row,
        "origin": subject.origin,
        "original": subject.original.tolist(),
        "x": subject.x.tolist(),
        "source": subject.source_row,
        "new_levels": list(subject.new_levels.items()),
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


def subject_notice(subject: Subject) -> None:
    """Say so when the row on show is not the table's own, and offer the way back."""
    if subject.row is not None:
        return
    features = subject.dataset.features
    changes = [f"{features[j].name} is {subject.show(j)}" for j in subject.changed]
    listed = "; ".join(changes[:3]) + (f"; and {len(changes) - 3} more" if changes[3:] else "")
    table_row = Subject.of_row(subject.dataset, workspace().row)
    with st.container(horizontal=True, vertical_alignment="center"):
        note(f"Following {subject.name}{': ' if listed else ''}{listed}.", "info")
        st.button(f"Back to {table_row.name}", on_click=select_row)

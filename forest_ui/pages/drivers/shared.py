"""What the sections of the page have in common: their tabs, waiting, and lists of rows."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from forest_core.features.dataset import Dataset
from forest_core.progress import Progress
from forest_ui.page import Click, background, page_view, workspace
from forest_ui.pages.drivers.view import DriversView
from forest_ui.present import text
from forest_ui.widgets.choices import choice
from forest_ui.widgets.row_tables import by_place, headed, row_columns, show_table

T = TypeVar("T")

TABS = ("What matters", "How a column acts", "Why this row", "Similar rows", "Odd rows")
RANKING, EFFECT, WHY, SIMILAR, ODD = TABS

_PATIENCE = 0.5  # seconds; quicker work replaces the last picture with no progress bar between
_COLUMNS_LISTED = 30
_WINNER = -1


def computed(
    owner: object,
    key: Hashable,
    compute: Callable[[Progress], T],
    label: str,
    patience: float = _PATIENCE,
) -> T | None:
    return background(owner, ("drivers", key), compute, label=label, patience=patience)


def class_choice(dataset: Dataset, *, or_winner: bool = False) -> int | None:
    """Whose votes to show. None for regression, or for whichever of many classes wins."""
    if not dataset.is_classification:
        return None
    options, name, default = list(range(dataset.n_classes)), "of_class", workspace().study.positive
    if or_winner and dataset.n_classes > 2:
        options, name, default = [_WINNER, *options], "row_class", _WINNER
    labels = [*dataset.target.labels, "(the winner)"]
    chosen = choice(
        st.selectbox,
        "Votes for",
        page_view(DriversView),
        name,
        default,
        options=options,
        format_func=labels.__getitem__,
        width=180,
    )
    return None if chosen == _WINNER else int(chosen)


def select_clicked_row(click: Click) -> None:
    if click.customdata is not None:
        workspace().select(row=click.customdata)


def row_list(
    dataset: Dataset,
    rows: Sequence[int],
    facts: Mapping[str, Sequence[Any]],
    columns: Sequence[int],
    *,
    key: str,
    alt: str,
    on_pick: Callable[[], None] = lambda: None,
    height: int = 250,
) -> None:
    """Rows with some `facts` about each, then their values. A click on one selects it."""
    shown = [
        (dataset.features[column], dataset.X[rows, column]) for column in columns[:_COLUMNS_LISTED]
    ]
    table = [
        *row_columns(dataset, np.asarray(rows)),
        (dataset.target.name, [dataset.target.show(y) for y in dataset.y[rows]]),
        *facts.items(),
        *((f.name, [text.value(f, value) for value in values]) for f, values in shown),
    ]
    frame, headings = by_place(table)
    headings[frame.columns[0]] = st.column_config.Column("Row", pinned=True)

    def pick(row: int) -> None:
        workspace().select(row=row)
        on_pick()

    show_table(
        frame,
        save_as=alt,
        whole=lambda: headed(table),
        rows=np.array(rows),
        on_pick=pick,
        key=key,
        column_config=headings,
        hide_index=True,
        height=min(height, 31 * len(rows) + 39),
        row_height=31,
        alt=alt,
    )
    if len(columns) > _COLUMNS_LISTED:
        st.caption(f"Showing the {_COLUMNS_LISTED} most important of {len(columns):,} columns.")

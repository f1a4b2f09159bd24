"""What the sections of the page have in common: waiting for work, choices, and lists of rows."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from forest_core.analysis.decisions import default_positive
from forest_core.analysis.unseen import Progress
from forest_core.tables.encoding import Dataset
from forest_ui.drivers import wording
from forest_ui.page import Click, background, controlled, workspace

T = TypeVar("T")

SECTIONS = {
    "ranking": "What matters",
    "effect": "How a column acts",
    "row": "Why this row",
    "similar": "Similar rows",
    "odd": "Odd rows",
}
_PATIENCE = 0.5  # seconds; quicker work replaces the last picture with no progress bar between
_POLL = 0.1
_COLUMNS_LISTED = 30


@dataclass
class _Meter:
    share: float = 0.0
    abandoned: bool = False

    def report(self, share: float) -> None:
        if self.abandoned:
            raise CancelledError
        self.share = share


def computed(
    owner: object,
    key: Hashable,
    compute: Callable[[Progress], T],
    label: str,
    patience: float = _PATIENCE,
) -> T | None:
    """`compute(progress)` in the background, with progress and Stop. None until it is done."""

    def steps() -> Iterator[tuple[float, T | None]]:
        meter = _Meter()
        with ThreadPoolExecutor(1) as thread:
            work = thread.submit(compute, meter.report)
            try:
                while not wait([work], _POLL).done:
                    yield meter.share, None
                yield 1.0, work.result()
            finally:
                meter.abandoned = True

    return background(owner, ("drivers", key), steps, label=label, patience=patience).value


def open_section(name: str) -> None:
    st.session_state["drivers_section"] = SECTIONS[name]


def section_tabs() -> tuple[str, Any]:
    """Draw the tabs, and return the open one with its name. It outlasts a visit to another page."""
    current = st.session_state.get("drivers_section", SECTIONS["ranking"])
    st.session_state["drivers_tabs"] = current
    tabs = st.tabs(
        list(SECTIONS.values()),
        key="drivers_tabs",
        on_change=lambda: st.session_state.update(drivers_section=st.session_state.drivers_tabs),
    )
    return next((name, tab) for name, tab in zip(SECTIONS, tabs, strict=True) if tab.open)


def remember(name: str, value: object) -> None:
    """Keep a choice until the table or the plan changes."""
    workspace().values[f"drivers.{name}"] = value


def recall(name: str, default: Any) -> Any:
    return workspace().values.get(f"drivers.{name}", default)


def choice(widget: Callable[..., Any], label: str, name: str, default: Any, **options: Any) -> Any:
    """A widget that follows `default` until the user sets it."""
    current = recall(name, default)
    if current not in options.get("options", [current]):
        current = default
    controlled(
        widget,
        label,
        current=current,
        on_change=lambda value: remember(name, value),
        key=f"drivers_{name}",
        **options,
    )
    return current


def class_choice(dataset: Dataset, likeliest: int | None = None) -> int | None:
    """Whose votes to show. Of many classes, `likeliest` is offered first if it is given."""
    if not dataset.is_classification:
        return None
    labels = dataset.target.labels
    default = default_positive(dataset) if likeliest is None or len(labels) == 2 else likeliest
    chosen = choice(st.selectbox, "Votes for", "class", labels[default], options=labels, width=200)
    return labels.index(chosen)


def select_clicked_row(click: Click) -> None:
    if click.customdata is not None:
        workspace().select(row=click.customdata)


def row_list(
    dataset: Dataset,
    rows: Sequence[int],
    facts: dict[str, Sequence[Any]],
    columns: Sequence[int],
    *,
    key: str,
    on_pick: Callable[[], None] = lambda: None,
    height: int = 250,
) -> None:
    """Rows with some `facts` about each, then their values. A click on one selects it."""
    shown = [
        (dataset.features[column], dataset.X[rows, column]) for column in columns[:_COLUMNS_LISTED]
    ]
    table = [
        ("Row", dataset.row_numbers[rows] + 1),
        (dataset.target.name, [dataset.target.show(y) for y in dataset.y[rows]]),
        *facts.items(),
        *((f.name, [wording.cell(f, value) for value in values]) for f, values in shown),
    ]
    # Keyed by place, since a user's column may also be called Row.
    frame = pd.DataFrame({str(place): values for place, (_, values) in enumerate(table)})
    headings = {
        str(place): st.column_config.Column(name, pinned=place == 0)
        for place, (name, _) in enumerate(table)
    }
    # A new key for new rows, or the old highlight would sit on a different row.
    key = f"{key}_{hash(tuple(rows))}"

    def pick() -> None:
        for place, _ in st.session_state[key].selection.cells:
            workspace().select(row=rows[place])
            on_pick()

    st.dataframe(
        frame,
        column_config=headings,
        hide_index=True,
        height=min(height, 31 * len(rows) + 39),
        row_height=31,
        key=key,
        on_select=pick,
        selection_mode="single-cell",
    )
    if len(columns) > _COLUMNS_LISTED:
        st.caption(f"Showing the {_COLUMNS_LISTED} most important of {len(columns):,} columns.")

"""Tables in which a click picks a row."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from forest_core.engine.tree import Ints


def by_place(columns: Sequence[tuple[str, Any]]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A frame and its `column_config`. Headings may repeat: a user's column may be called Row."""
    frame = pd.DataFrame({f"c{place}": cells for place, (_, cells) in enumerate(columns)})
    return frame, {f"c{place}": name for place, (name, _) in enumerate(columns)}


def pickable_rows(
    frame: pd.DataFrame,
    rows: Ints,
    on_pick: Callable[[int], None] | None,
    *,
    key: str,
    ticks: bool = False,
    **options: Any,
) -> None:
    """A click on a line, or with `ticks` on its box, calls `on_pick` with its entry in `rows`."""
    # A new key for new rows, or the old highlight would sit on a different row.
    key = f"{key}_{hash(rows.tobytes())}"

    def pick() -> None:
        selection = st.session_state[key].selection
        for place in selection.rows if ticks else [place for place, _ in selection.cells]:
            if on_pick:
                on_pick(int(rows[place]))

    st.dataframe(
        frame,
        key=key,
        on_select=pick if on_pick else "ignore",
        selection_mode="single-row" if ticks else "single-cell",
        **options,
    )

"""Streamlit widgets that show a value kept elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from forest_core.engine import Forest
from forest_ui.session.tab import this_run, workspace


def controlled(
    widget: Callable[..., Any],
    label: str,
    *,
    current: Any,
    on_change: Callable[[Any], None],
    key: str,
    **options: Any,
) -> None:
    """Draw `widget` showing `current`; a change calls `on_change(new)` before the next run."""
    # Written only when it differs, or a rerun would wipe what the user is typing. An interrupted
    # run may never reach the browser, so the run that replaces it, under the same serial, rewrites.
    written, serial = st.session_state.setdefault("_written", {}), this_run().serial
    differs = key not in st.session_state or st.session_state[key] != current
    if differs or written.get(key) == serial:
        st.session_state[key], written[key] = current, serial
    widget(label, key=key, on_change=lambda: on_change(st.session_state[key]), **options)


def tree_picker(forest: Forest) -> int:
    """Choose the tree that every page shows. Returns its index in `forest.trees`."""
    space = workspace()
    tree = min(space.tree, forest.n_trees - 1)
    controlled(
        st.number_input,
        "Tree",
        current=tree + 1,
        on_change=lambda number: space.select(tree=number - 1),
        key="selected_tree",
        min_value=1,
        max_value=space.n_trees,
        width=140,
    )
    return tree


def row_picker() -> int:
    """Choose the row that every page shows, by its number in the table. Returns its index."""
    space = workspace()
    controlled(
        st.number_input,
        "Row",
        current=int(space.dataset.row_numbers[space.row]) + 1,
        on_change=space.select_row_number,
        key="selected_row",
        min_value=1,
        max_value=len(space.table.frame),
        width=160,
    )
    return space.row

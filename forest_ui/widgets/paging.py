"""Pages of long lists. Of rows and trees, the page on show is the one that holds the selection."""

from collections.abc import Callable

import streamlit as st

from forest_core.engine import Forest
from forest_ui.session.draws import ROWS_SHOWN, Draws
from forest_ui.session.tab import workspace
from forest_ui.widgets.asked_row import select_row
from forest_ui.widgets.controls import controlled

_WIDTH = 290  # left to itself, the widget shrinks until only one page shows


def span_of(rows: range) -> str:
    """Some of the dataset's rows, by their numbers in the table."""
    dataset = workspace().dataset
    if len(rows) == dataset.n_rows:
        return f"All {dataset.noun.counted(dataset.n_rows)}"
    first, last = dataset.row_numbers[[rows[0], rows[-1]]] + 1
    return f"Rows {first:,} to {last:,} ({len(rows)} of {dataset.n_rows:,})"


def row_pages(shown: range, *, key: str, on_turn: Callable[[int], None] = select_row) -> None:
    _pages("Pages of rows", shown, ROWS_SHOWN, workspace().dataset.n_rows, on_turn, key)


def tree_pages(shown: range, size: int, total: int, *, key: str) -> None:
    _pages("Pages of trees", shown, size, total, lambda tree: workspace().select(tree=tree), key)


def _pages(
    label: str, shown: range, size: int, total: int, select: Callable[[int], None], key: str
) -> None:
    if total <= size:
        return
    with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        st.caption(label, width="content")
        controlled(
            lambda _, **options: st.pagination(
                -(-total // size), max_visible_pages=5, width=_WIDTH, **options
            ),
            label,
            current=shown.start // size + 1,
            on_change=lambda page: select((page - 1) * size),
            key=key,
        )


def replayed(forest: Forest, draws: Draws) -> Forest:
    """The trees whose draws are known. On a huge table the rest follow over the next few runs."""
    if (known := len(draws.counts)) == forest.n_trees:
        return forest
    st.progress(known / forest.n_trees, f"Only {known:,} of {forest.n_trees:,} trees so far…")
    return forest.head(known)


def one_page(n_entries: int, size: int, key: str) -> slice:
    """Draws page buttons if there is need. A new `key` goes back to the first page."""
    n_pages = -(-n_entries // size)
    page = st.pagination(n_pages, key=f"{key}_{n_pages}", max_visible_pages=5) if n_pages > 1 else 1
    return slice((page - 1) * size, min(page * size, n_entries))

"""The scored rows on the page: cautions, the first of them, and their downloads."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold
from forest_core.export.spreadsheets import Sheet, scored_sheet, to_csv, to_excel
from forest_core.progress import Report
from forest_core.study.predictions import Scored
from forest_ui.page import answer, controlled, link_to, memo, note, page_view, workspace
from forest_ui.pages.predict.view import PredictView
from forest_ui.present import theme
from forest_ui.present.predictions import wording
from forest_ui.present.predictions.preview import Preview, default_order, orders, preview
from forest_ui.present.text import file_name
from forest_ui.widgets.downloads import download
from forest_ui.widgets.row_tables import show_table

_ROWS, _COLUMNS = 200, 30
_NOVELTIES_IN_VIEW = 3
_ROW_HEIGHT = 31


def headline(scored: Scored, forest: Forest, noun: str, threshold: Threshold | None) -> None:
    def words() -> tuple[str, str]:
        method = wording.method(scored, forest.n_trees, threshold)
        return wording.summary(scored, noun, threshold), method

    answer(*memo(scored, ("words", threshold), words))


def cautions(scored: Scored) -> None:
    if familiar := wording.familiar_note(scored):
        note(familiar, "warning")
    if not scored.novelties:
        return
    lines = [wording.novelty_line(n) for n in sorted(scored.novelties, key=lambda n: -len(n.rows))]
    note(wording.novelty_summary(scored), "info")
    folded = len(lines) > _NOVELTIES_IN_VIEW
    with st.expander(f"What is new ({len(lines):,})") if folded else st.container(gap="xxsmall"):
        st.text("\n".join(lines))


def current_order(scored: Scored) -> str:
    chosen = page_view(PredictView).order
    return (
        chosen
        if chosen and chosen in orders(scored)
        else default_order(scored, workspace().study.positive)
    )


def table_and_downloads(scored: Scored, kind: str, threshold: Threshold | None) -> None:
    order = current_order(scored)
    bar, status = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with bar:
        controlled(
            st.selectbox,
            "Show",
            current=order,
            on_change=lambda new: setattr(page_view(PredictView), "order", new),
            key="predict-order",
            options=list(orders(scored)),
            width=260,
            label_visibility="collapsed",
        )
        st.space("stretch")
        ending = "-out-of-bag" if kind == "training" else "-predicted"
        for label, suffix, write in (("CSV", ".csv", to_csv), ("Excel", ".xlsx", to_excel)):
            download(
                f"Download {label}",
                file_name(scored.table.name, ending + suffix),
                partial(_spreadsheet, write, scored, threshold),
                owner=scored,
                inputs=threshold,
                doing=f"Writing the {label} file",
                status=status,
                type="primary" if write is to_csv else "secondary",
            )
    key = ("preview", threshold, order)
    shown = memo(scored, key, lambda: preview(scored, threshold, order, _ROWS, _COLUMNS))
    _table(scored, shown, orders(scored)[order])
    note(
        f"Showing {shown.extent}. The downloads hold every row and column in the file's own order"
        f"{', with all chances and vote shares' if scored.dataset.is_classification else ''}."
    )
    if scored.evaluation:
        _link_to_selected(scored)


def _spreadsheet(
    write: Callable[[Sheet, Report], bytes],
    scored: Scored,
    threshold: Threshold | None,
    progress: Report,
) -> bytes:
    return write(scored_sheet(scored, threshold), progress)


def _table(scored: Scored, shown: Preview, of_class: int | None) -> None:
    config: dict[str, Any] = {}
    if shown.share:
        colour = theme.ACCENT if of_class is None else theme.class_colour(of_class)
        config[shown.share] = st.column_config.ProgressColumn(
            format="percent", step=0.001, min_value=0, max_value=1, color=colour, width=150
        )

    def select(row: int) -> None:
        if row in scored.dataset.row_numbers:
            workspace().select_row_number(row + 1)

    show_table(
        shown.frame,
        save_as=None,
        rows=shown.rows,
        on_pick=select if scored.evaluation else None,
        key="predict-table",
        column_config=config,
        height=min(12, len(shown.rows)) * _ROW_HEIGHT + 39,
        row_height=_ROW_HEIGHT,
        placeholder="",
    )


def _link_to_selected(scored: Scored) -> None:
    number = scored.dataset.row_numbers[workspace().view.row] + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        note("Click a row to select it.")
        link_to("votes", f"See how the trees voted on row {number:,} →")

"""A box for cells copied from a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from forest_core.tables.limits import MAX_PASTED_BYTES, MEGABYTE
from forest_ui.widgets.component import component

_TOO_MUCH = (
    f"That is more than the {MAX_PASTED_BYTES // MEGABYTE} MB that can be pasted. "
    "Save the cells as a file, and upload it."
)


def paste_box(on_cells: Callable[[bytes], None]) -> None:
    with st.popover("Paste cells"), st.form("paste", clear_on_submit=True, border=False):
        label = "Copy cells in a spreadsheet, with their column names, and paste them here"
        st.text_area(label, key="pasted", height=200, width=480)
        # Streamlit drops an oversize message without a word, so only the browser can refuse it.
        limit = {"key": "pasted", "most": MAX_PASTED_BYTES, "message": _TOO_MUCH}
        component("data/paste_limit.js", limit, key="paste-limit")
        st.form_submit_button(
            "Use these cells",
            type="primary",
            on_click=lambda: on_cells(st.session_state["pasted"].encode()),
        )

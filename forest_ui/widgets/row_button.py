"""Buttons in a list whose rows move up when one is pressed."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from forest_ui.session.tab import this_run

# Seconds. Longer than a slow double click, and shorter than it takes to read the next row.
_REST = 0.8
_PRESSED_AT = "_row_button_pressed_at"


def row_button(label: str, on_click: Callable[[], None], *, key: str, **look: Any) -> None:
    """All of them rest after a press, so a double click cannot take the row that slides in."""

    def press() -> None:
        if not _is_resting():
            on_click()
            st.session_state[_PRESSED_AT] = time.monotonic()

    resting = _is_resting()
    this_run().busy |= resting
    st.button(label, key=key, on_click=press, disabled=resting, **look)


def _is_resting() -> bool:
    pressed_at = st.session_state.get(_PRESSED_AT)
    return pressed_at is not None and time.monotonic() < pressed_at + _REST

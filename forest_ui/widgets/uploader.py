"""An uploader that hands its file over and empties, so it never names a file that is not in use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from forest_ui.internals import take_upload


def file_taker(label: str, on_file: Callable[[str, bytes], None], key: str, **options: Any) -> None:
    """Calls `on_file(name, data)` once for each file, before the next run."""
    counter = f"_{key}_count"
    current = f"{key}-{st.session_state.setdefault(counter, 0)}"

    def take() -> None:
        if file := take_upload(st.session_state[current]):
            on_file(*file)
            st.session_state[counter] += 1

    st.file_uploader(label, key=current, on_change=take, **options)

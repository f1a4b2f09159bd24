"""A button that makes a file in the background, with progress and Stop, and then downloads it."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Hashable
from pathlib import PurePath
from typing import Any

import streamlit as st

from forest_core.progress import OnProgress
from forest_core.tables import TableError
from forest_ui.session.cache import identity
from forest_ui.widgets.component import component
from forest_ui.widgets.progress import background
from forest_ui.widgets.prose import note

_PATIENCE = 0.6
_WORTH_KEEPING = 32 * 2**20  # a larger file is made again for a second click
_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(
    label: str,
    name: str,
    make: Callable[[OnProgress], bytes],
    *,
    owner: object,
    inputs: Hashable,
    doing: str,
    status: Any,
    **look: Any,
) -> int:
    """Returns the file's size, or 0 until it is made. Progress shows in `status`.

    `owner` and `inputs` are all that the file depends on.
    """
    requests, kind = st.session_state.setdefault("_downloads", {}), PurePath(name).suffix
    wanted, slug = (identity(owner), inputs), kind[1:]
    asked, request = requests.get(kind, (None, None))  # read once: `hand_over` has its own thread
    data, is_coming = None, asked == wanted
    if not is_coming:
        requests.pop(kind, None)
    if is_coming:
        with status:
            try:
                key = ("file", kind, wanted, request)
                data = background(owner, key, make, label=doing, patience=_PATIENCE)
            except TableError as error:
                note(str(error), "warning")
                is_coming = False
    if data is None:

        def ask() -> None:
            requests[kind] = wanted, uuid.uuid4().hex

        st.button(label, key=f"make-{slug}", on_click=ask, disabled=is_coming, **look)
        return 0
    mime = _TYPES.get(kind, "application/octet-stream")

    def hand_over() -> bytes:
        if len(data) > _WORTH_KEEPING:
            requests.pop(kind, None)
        return data

    # A callable, or Streamlit would hash and keep the bytes again on every run.
    st.download_button(label, hand_over, name, mime, f"get-{slug}", on_click="ignore", **look)
    pressing = {"request": request, "key": f"get-{slug}"}
    component("predict/download.js", pressing, key=f"press-{slug}")
    return len(data)

"""An uploader that hands its file over and empties, so it never names a file that is not in use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def file_taker(label: str, on_file: Callable[[str, bytes], None], key: str, **options: Any) -> None:
    """Calls `on_file(name, data)` once for each file, before the next run."""
    counter = f"_{key}_count"
    current = f"{key}-{st.session_state.setdefault(counter, 0)}"

    def take() -> None:
        # A rerun that was already on its way reports the file again, now as deleted.
        if not isinstance(file := st.session_state[current], UploadedFile):
            return
        on_file(file.name, file.getvalue())
        st.session_state[counter] += 1
        context = get_script_run_ctx()
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=current, on_change=take, **options)

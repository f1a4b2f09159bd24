"""Covers the page while it has no server, and brings it up to date when the server returns."""

from __future__ import annotations

import uuid

import streamlit as st

from forest_ui.widgets.component import component


def watch_connection() -> None:
    """Call once in every run, before anything that could end the run early."""
    session = st.session_state.setdefault("_connected_to", uuid.uuid4().hex)
    component("shell/connection.js", {"session": session}, key="connection")

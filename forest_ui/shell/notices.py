"""What the app has to say above any page: a refusal, or that work is not being kept."""

from __future__ import annotations

import streamlit as st

from forest_ui.session.tab import this_run
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.prose import note


def notices(space: Workspace) -> None:
    _last_change(space)
    _forgotten(space)
    _autosave_failure(space)


def _last_change(space: Workspace) -> None:
    def dismiss() -> None:
        space.changes.refusal = space.notice = None

    refusal = space.changes.refusal
    if said := f"{refusal.message} Still showing {space.table.name}." if refusal else space.notice:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="problem"):
            note(said, "warning" if refusal else "info")
            if refusal and refusal.unreadable:
                st.button(
                    "Start again from its table",
                    on_click=space.open_table_of,
                    args=(refusal.unreadable,),
                )
            st.button("Dismiss", on_click=dismiss)


def _forgotten(space: Workspace) -> None:
    key = space.entry.key
    if space.library.is_forgotten(key) and not space.loading:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            said = f"{space.table.name} was forgotten in another tab"
            note(f"{said}, so what you do here is not being kept.", "warning")
            st.button("Keep it again", on_click=space.bring_back, args=(key,))


def _autosave_failure(space: Workspace) -> None:
    this_run().busy |= space.library.is_saving_first(space.entry.key) and not space.example
    if failure := space.library.failure:
        advice = "Nothing is lost while this tab is open. Use Save work to keep a copy elsewhere."
        why = failure[0].lower() + failure[1:]
        note(f"Your work could not be kept automatically: {why}. {advice}", "warning")

"""Tuning by hand, folded away."""

import streamlit as st

from forest_core.engine import Forest
from forest_ui.page import page_view
from forest_ui.pages.tune import pinning, searching, trade_off
from forest_ui.pages.tune.view import TuneView
from forest_ui.widgets.choices import open_tab

_TABS = {
    "Search": lambda _: searching.search_tab(),
    "Pin and compare": pinning.compare,
    "Strength and correlation": lambda _: trade_off.strength_and_correlation(),
    "How many trees": trade_off.number_of_trees,
}


def advanced(forest: Forest) -> None:
    view = page_view(TuneView)
    st.session_state["tune_advanced"] = view.advanced

    def keep() -> None:
        view.advanced = st.session_state["tune_advanced"]

    with st.expander("Advanced", key="tune_advanced", on_change=keep):
        if view.advanced:
            name, tab = open_tab("tune_tab", list(_TABS))
            with tab:
                _TABS[name](forest)

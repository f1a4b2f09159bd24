"""The sidebar that serves every page."""

import streamlit as st

from forest_ui.session.tab import workspace
from forest_ui.shell.sidebar.history import history_bar
from forest_ui.shell.sidebar.more import more_settings
from forest_ui.shell.sidebar.sliders import sliders
from forest_ui.shell.sidebar.table import table_chooser


def sidebar() -> None:
    space = workspace()
    with st.sidebar:
        table_chooser(space)
        sliders(space)
        history_bar(space)
        more_settings(space)

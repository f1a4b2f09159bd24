"""The sidebar that serves every page."""

import streamlit as st

from forest_ui.sidebar.more import more_settings
from forest_ui.sidebar.sliders import sliders
from forest_ui.sidebar.table import table_chooser
from forest_ui.state.session import workspace


def sidebar() -> None:
    space = workspace()
    with st.sidebar:
        table_chooser(space)
        sliders(space)
        more_settings(space)

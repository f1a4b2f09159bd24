"""Forest Explorer. Start it with `python run.py`, `forest-explorer` or `streamlit run app.py`."""

import streamlit as st

from forest_ui.shell import server


def main() -> None:
    server.import_app()  # late, so that the browser loads its half of the app meanwhile
    from forest_ui.shell.frame import brand, run_page
    from forest_ui.widgets.connection import watch_connection
    from forest_ui.widgets.navigation import choose_page

    brand()
    watch_connection()
    run_page(choose_page())


# With a plain script, Streamlit would serve pages/ directly on a cold deep link.
app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)

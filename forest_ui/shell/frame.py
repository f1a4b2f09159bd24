"""What surrounds every page: styles, refusals, progress and the address bar."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from forest_core.engine import kernels_ready
from forest_ui.paths import ASSETS
from forest_ui.present import text
from forest_ui.session import url
from forest_ui.session.progress import drop_stale_work, wait_for
from forest_ui.session.tab import PageStopped, begin_run, this_run, workspace
from forest_ui.widgets.component import component, stylesheets
from forest_ui.widgets.prose import answer, note

_PATIENCE_FOR_TABLE = 0.6
_REFRESH = 0.2  # seconds between the runs that fill a page in


@contextmanager
def app_frame() -> Iterator[None]:
    """Wraps one run of the sidebar and a page."""
    begin_run()
    pulse_place, problem_place = st.container(key="pulse"), st.container()
    space = workspace()
    try:
        if space.loading is not None:
            wait_for(space.loading, _PATIENCE_FOR_TABLE)
            space.finish_loading()
        if space.problem:
            with problem_place.container(
                horizontal=True, wrap=False, vertical_alignment="center", key="problem"
            ):
                note(f"{space.problem} Still showing {space.table.name}.", "warning")
                st.button("Dismiss", on_click=space.dismiss_problem)
        yield
    except PageStopped:
        pass
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        this_run().busy, this_run().timer = False, None
        st.error(
            "This page ran into a fault in Forest Explorer. Your table and settings are kept. "
            "The window that started the app shows the details."
        )
    _end_run(pulse_place)


def show_page(page: st.Page) -> None:
    """Run the page, unless the table it would describe is about to be replaced."""
    st.set_page_config(page_title=f"{page.title} · Forest Explorer")
    if (loading := workspace().loading) is not None:
        this_run().busy = True
        answer(f"{loading.label}…")
    else:
        page.run()


def brand() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=290)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    stylesheets("shell/app.css", "shell/saving.css", "shell/forest.css")


def _end_run(place: Any) -> None:
    drop_stale_work()
    st.session_state["_runs"] = this_run().serial
    with place:
        _pulse()


@st.fragment
def _pulse() -> None:
    """Tells the browser that the run is over, and when to ask for another.

    The request comes to a fragment because that waits its turn: a whole rerun would interrupt
    the run that is answering a click.
    """
    space, run = workspace(), this_run()
    status, stop = _status()

    def on_event(event: dict[str, Any]) -> None:
        if event.get("stop"):
            stop()
        elif event["run"] != st.session_state["_runs"]:
            return  # a later run has answered already
        elif run.timer and not run.busy:
            run.timer[1]()
        st.rerun()

    seconds = _REFRESH if run.busy else run.timer[0] if run.timer else None
    data = {"run": run.serial, "again": seconds, "status": status, "query": url.to_query(space)}
    component("shell/pulse.js", data, key="_pulse", on_event=on_event)


def _status() -> tuple[dict[str, Any] | None, Callable[[], None]]:
    """The progress to show over the page, and what its Stop button does."""
    space, shown = workspace(), this_run().n_shown
    if (job := space.loading) is not None:
        return {"text": f"{job.label}…", "share": job.progress or None, "stoppable": True}, job.stop
    if shown is None or shown >= space.n_trees:
        return None, lambda: None
    if shown == 0 and not kernels_ready():
        words = "Compiling the tree-growing code for this computer. This happens only once…"
        return {"text": words, "share": None, "stoppable": False}, lambda: None
    words = f"Growing: {shown:,} of {text.count(space.n_trees, 'tree')} so far"
    status = {"text": words, "share": shown / space.n_trees, "stoppable": True}
    return status, lambda: space.set_trees(min(space.n_trees, space.current_growth().n_grown))

"""What surrounds every page: styles, refusals, progress and the address bar."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from forest_core.engine import kernels_ready
from forest_core.sections import text
from forest_ui.internals import drop_callbacks_of_gone_widgets
from forest_ui.paths import ASSETS
from forest_ui.session import machine, url
from forest_ui.session.changes import Request
from forest_ui.session.tab import PageStopped, begin_run, this_run, workspace
from forest_ui.session.workspace import Workspace
from forest_ui.shell.notices import notices
from forest_ui.shell.sidebar import sidebar
from forest_ui.widgets.component import component, stylesheets
from forest_ui.widgets.improving import follow_improving
from forest_ui.widgets.presenter import presenter_query, presenter_switch
from forest_ui.widgets.progress import drop_stale_work, wait_for
from forest_ui.widgets.prose import answer
from forest_ui.widgets.question.card import question_in_a_line
from forest_ui.widgets.shown_values import draw_receipt

_PATIENCE_FOR_TABLE = 0.6
_WORTH_FREEING = 4 * 2**20
_UNTIL_SAVED = 0.5  # seconds in which autosave may still hold the last study
_REFRESH = 0.2  # seconds between the runs that fill a page in
# Pages that place the user's question themselves, or have points of their own. Forest's path is "".
_ASKING_FOR_THEMSELVES = ("", "summary", "data", "playground")


def run_page(page: st.Page) -> None:
    """One run of the sidebar and a page."""
    begin_run(page.url_path)
    st.set_page_config(page_title=f"{page.title} · Forest Explorer")
    end_place, notice_place = st.container(key="run-end"), st.container(key="notices")
    space = workspace()
    presenter_switch()
    try:
        if space.loading and space.changes.job:
            wait_for(space.changes.job, _PATIENCE_FOR_TABLE)
        # Read first: a change that ends just after this is shown by the next run.
        loading = space.loading
        space.catch_up()
        this_run().busy = loading is not None
        follow_improving()
        with notice_place:
            notices(space)
        sidebar()
        # Data stays, so that one column after another can be switched off.
        if loading is None or (page.url_path == "data" and not loading.opens):
            with st.container(key="question-place"):
                if page.url_path not in _ASKING_FOR_THEMSELVES:
                    question_in_a_line()
            page.run()
        else:
            answer(_doing(space, loading))
    except PageStopped:
        pass
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        this_run().busy, this_run().timer = False, None
        st.error(
            "This page ran into a fault in Forest Explorer. Your table and settings are kept. "
            "The window that started the app shows the details."
        )
    drop_stale_work()
    space.keep()
    st.session_state["_runs"] = this_run().serial
    with end_place:
        _announce_end()
        draw_receipt()
    if space.left_behind > _WORTH_FREEING:
        space.left_behind = 0
        drop_callbacks_of_gone_widgets()
        threading.Timer(_UNTIL_SAVED, machine.return_memory).start()


def brand() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=290)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    stylesheets("shell/app.css", "shell/room.css", "shell/saving.css")


def _doing(space: Workspace, loading: Request) -> str:
    return f"Reading {loading.opens}…" if loading.opens else f"Preparing {space.table.name}…"


@st.fragment
def _announce_end() -> None:
    """Tells the browser that the run is over, and when to ask for another.

    The request comes to a fragment because that waits its turn: a whole rerun would interrupt
    the run that is answering a click.
    """
    space, run = workspace(), this_run()
    status, stop = _status()
    seconds = _REFRESH if run.busy else run.timer[0] if run.timer else None
    # While a table is on its way, the address still names it, so that a reload finds it.
    is_opening = (loading := space.loading) is not None and loading.opens
    query = {} if is_opening else url.to_query(space.entry.key, space.study) | presenter_query()
    data = {
        "run": run.serial,
        "echo": run.echoed,
        "again": seconds,
        "status": status,
        "query": query,
    }
    component("shell/run_end.js", data, key="_run_end", on_event=partial(_answer_request, stop))


def _answer_request(stop: Callable[[], None], request: dict[str, Any]) -> None:
    """The browser repeats a request until it sees a later run, so only the first one counts.

    Any other is answered by the fragment alone, with an echo of the last run's end. A browser that
    never saw that run then knows that it `missed` it, and asks for the page to be drawn again.
    """
    run = this_run()
    if request.get("stop"):
        stop()
    elif request["run"] != st.session_state["_runs"]:
        run.echoed = True
        return
    elif run.timer and not run.busy and not request.get("missed"):
        (_, step), run.timer = run.timer, None  # once, even if the next run is cut short
        step()
    st.rerun()


def _status() -> tuple[dict[str, Any] | None, Callable[[], None]]:
    """The progress to show over the page, and what its Stop button does."""
    space, shown = workspace(), this_run().n_shown
    if (loading := space.loading) and (job := space.changes.job):
        status = {"text": _doing(space, loading), "share": job.progress or None, "stoppable": True}
        return status, space.changes.stop
    if shown is None or shown >= space.n_trees:
        return None, lambda: None
    if shown == 0 and not kernels_ready():
        words = "Compiling the tree-growing code for this computer. This happens only once…"
        return {"text": words, "share": None, "stoppable": False}, lambda: None
    words = f"Growing: {shown:,} of {text.count(space.n_trees, 'tree')} so far"
    status = {"text": words, "share": shown / space.n_trees, "stoppable": True}
    return status, lambda: space.set_trees(min(space.n_trees, space.forest_job().n_grown))

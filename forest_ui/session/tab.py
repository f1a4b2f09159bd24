"""Ties a workspace to a browser tab: made on arrival, released on leaving."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, TypeVar

import streamlit as st
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forest_ui.session import machine, url
from forest_ui.session.cache import identity
from forest_ui.session.workspace import Workspace
from forest_ui.shell.launcher import FILE_VARIABLE, TARGET_VARIABLE

T = TypeVar("T")


class PageStopped(Exception):
    """The page has drawn all it can for now."""


@dataclass
class Run:
    """What the page asked for during one run of the script."""

    serial: int  # runs that were interrupted do not count
    jobs: set[Hashable] = field(default_factory=set)
    busy: bool = False  # something is shown unfinished
    n_shown: int | None = None  # trees in the forest that the page was given
    timer: tuple[float, Callable[[], None]] | None = None


@dataclass(eq=False)
class _Seat:
    session_id: str
    workspace: Workspace | None = None
    expiry: asyncio.TimerHandle | None = None

    def leave(self) -> None:
        """Called on the server's event loop when the tab disconnects."""
        machine.users.discard(self)
        if self.workspace is not None:
            self.workspace.release()
        # The table outlives a dropped connection while Streamlit can resume the session. After
        # that, a quiet server would hold on to it until some later visitor came and went.
        seconds = 0.9 * st.get_option("server.disconnectedSessionTTL")
        with suppress(RuntimeError):  # no loop: the server is shutting down
            self.expiry = asyncio.get_running_loop().call_later(seconds, _close, self.session_id)


def _close(session_id: str) -> None:
    if not get_instance().is_active_session(session_id):
        get_instance().close_session(session_id)
        asyncio.get_running_loop().call_soon(machine.return_memory)


@st.cache_resource(scope="session", on_release=_Seat.leave, show_spinner=False)
def _connect(_seat: _Seat) -> _Seat:
    if _seat.expiry is not None:
        _seat.expiry.cancel()
    machine.users.add(_seat)
    return _seat


def begin_run() -> None:
    context = get_script_run_ctx()
    _connect(st.session_state.setdefault("_seat", _Seat(context.session_id if context else "")))
    st.session_state["_run"] = Run(st.session_state.get("_runs", 0) + 1)


def this_run() -> Run:
    return st.session_state["_run"]


def workspace() -> Workspace:
    """This user's table, plan, settings and selection."""
    seat: _Seat = st.session_state["_seat"]
    if seat.workspace is None:
        seat.workspace = _first_workspace()
    return seat.workspace


def _first_workspace() -> Workspace:
    query = st.query_params.to_dict()
    file = os.environ.get(FILE_VARIABLE)
    if not file or query.get("table", url.OWN_TABLE) != url.OWN_TABLE:
        return url.from_query(query)
    first, path = url.from_query({}), Path(file)
    first.open_file(
        path.name,
        path.read_bytes(),
        target=os.environ.get(TARGET_VARIABLE),
        # A saved work brings its own settings.
        then=lambda: first.loaded.saved or url.apply_settings(first, query),
    )
    return first


def memo(owner: object, key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, remembered for this user.

    `owner` is what the result is computed from: a table, dataset, forest or tree, a tuple of
    them, or None. `key` names the result and holds every other input.
    """
    return workspace().cache.remember((identity(owner), key), compute)


def stop_page() -> NoReturn:
    """End the page here. `st.stop` would also cut off progress and the address bar."""
    raise PageStopped


def after(seconds: float, callback: Callable[[], None]) -> None:
    """Call `callback` and rerun, this long after the page is drawn. Ask again in each run."""
    this_run().timer = seconds, callback

"""Every use of Streamlit's undocumented Python. Check each when its minor version changes."""

import os.path
import socket
from asyncio import Transport
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from streamlit import net_util
from streamlit.components.v2.bidi_component.constants import EVENT_DELIM
from streamlit.runtime import get_instance
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.state.session_state import STREAMLIT_INTERNAL_KEY_PREFIX
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed
from uvicorn.protocols.http.auto import AutoHTTPProtocol

_sessions_by_download: dict[str, set[str]] = {}


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def close_if_disconnected(session: str) -> bool:
    runtime = get_instance()
    if runtime.is_active_session(session):
        return False
    found = runtime._session_mgr.get_session_info(session)
    runtime.close_session(session)
    if found:  # a variable of Streamlit's main loop still holds the last session that it served
        found.session._session_state = SessionState()
        found.session._fragment_storage.clear()
    return True


def take_upload(value: object) -> tuple[str, bytes] | None:
    """The name and bytes in an uploader's value, of which Streamlit then keeps no copy."""
    # A rerun that was already on its way reports the file again, now as deleted.
    if not isinstance(value, UploadedFile):
        return None
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, value.file_id)
    return value.name, value.getvalue()


def drop_callbacks_of_gone_widgets() -> None:
    """Streamlit keeps every widget's last callback for good, and all that the callback holds."""
    if (context := get_script_run_ctx()) is None:
        return
    known = context.session_state._state._new_widget_state.widget_metadata
    drawn = context.shared.widget_ids_this_run
    for name in [name for name in known if _element_of(name) not in drawn]:
        known[name] = replace(
            known[name], callback=None, callbacks=None, callback_args=None, callback_kwargs=None
        )


def _element_of(widget_id: str) -> str:
    """A component's events come through a second widget, which no run lists as drawn."""
    hidden = f"{STREAMLIT_INTERNAL_KEY_PREFIX}_"
    if widget_id.startswith(hidden):
        return widget_id.removeprefix(hidden).rpartition(EVENT_DELIM)[0]
    return widget_id


def note_download_owners() -> None:
    """Streamlit does not remember for whom it called a download button's function."""
    manager: Any = MediaFileManager
    execute = manager.execute_deferred

    def execute_deferred(self: MediaFileManager, file_id: str) -> str:
        deferred = self._deferred_callables.get(file_id)
        url: str = execute(self, file_id)
        with self._lock:
            for gone in _sessions_by_download.keys() - self._file_metadata.keys():
                del _sessions_by_download[gone]
            if deferred:
                made = _media_id(url.rpartition("/")[2])
                _sessions_by_download.setdefault(made, set()).add(deferred["session_id"])
        return url

    manager.execute_deferred = execute_deferred


def cookies_of_download_owners(name: str) -> list[Mapping[str, str]] | None:
    """Of each open tab that made the file at /media/<name>. None if that is no download."""
    runtime, file_id = get_instance(), _media_id(name)
    manager = runtime.media_file_mgr
    with manager._lock:
        metadata = manager._file_metadata.get(file_id)
        if metadata is None or metadata.kind != MediaFileKind.DOWNLOADABLE:
            return None
        shown = manager._files_by_session_and_coord
        sessions = {session for session, files in shown.items() if file_id in files.values()}
        sessions |= _sessions_by_download.get(file_id, set())
    clients = filter(None, map(runtime.get_client, sessions))
    return [client.client_context.cookies for client in clients if client.client_context]


def _media_id(name: str) -> str:
    return os.path.splitext(name)[0]


def is_origin_allowed(origin: str | None, host: str | None) -> bool:
    """By the rule that Streamlit applies to its own WebSocket."""
    return _is_origin_allowed(origin, host)


def never_look_up_public_address() -> None:
    """Streamlit would ask an outside service for it, to vet a WebSocket from an unknown origin."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def send_without_delay() -> None:
    """Streamlit's socket names no protocol, so asyncio leaves Nagle's algorithm on.

    The second part of every reply would then wait 40 ms for the first to be acknowledged.
    """
    protocol: Any = AutoHTTPProtocol
    connect = protocol.connection_made

    def connection_made(self: Any, transport: Transport) -> None:
        with suppress(OSError):  # not TCP, or closed already
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connect(self, transport)

    protocol.connection_made = connection_made

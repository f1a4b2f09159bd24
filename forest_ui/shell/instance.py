"""One running app for each user, on the port that it had last time, so that open tabs find it."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from forest_ui.paths import private_folder

HOST = "127.0.0.1"
FIRST_PORT = 8501

_PATIENCE = 180  # seconds for an app that is still starting


class Instance(NamedTuple):
    port: int | None  # None leaves the choice to Streamlit
    is_running: bool


@contextmanager
def own_instance() -> Iterator[Instance]:
    """The app that this user already runs, or else a port to start it on, held until the exit."""
    with ExitStack() as held:
        instance = Instance(None, is_running=False)
        with suppress(OSError):  # without a data folder, every start is a new app
            instance = _join_or_claim(private_folder("running"), held)
        yield instance


def _join_or_claim(folder: Path, held: ExitStack) -> Instance:
    record, deadline = folder / "port", time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with FileLock(folder / "port.lock"):
            port = _last_port(record)
            # The system frees this lock however the app ends, so it is never stale.
            with suppress(Timeout):
                held.enter_context(FileLock(folder / "app.lock", blocking=False))
                port = next(filter(_is_free, [port, *range(FIRST_PORT, 2**16)]))
                record.write_text(str(port))
                return Instance(port, is_running=False)
        with suppress(OSError), socket.create_connection((HOST, port), timeout=5):
            return Instance(port, is_running=True)
        time.sleep(0.2)
    raise SystemExit("Forest Explorer is open but does not answer. Close it, and start it again.")


def _last_port(record: Path) -> int:
    with suppress(OSError, ValueError):
        if 1024 <= (port := int(record.read_text())) < 2**16:
            return port
    return FIRST_PORT


def _is_free(port: int) -> bool:
    # Windows and macOS would let loopback take over a port that is in use on every address.
    for host in (HOST, ""):
        with socket.socket() as probe:
            if os.name != "nt":  # the last app's closed connections linger for a minute
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((host, port))
            except OSError:
                return False
    return True

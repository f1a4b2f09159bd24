"""The web server around the pages: local files in, nothing out."""

from __future__ import annotations

import gc
import gzip
import os
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from forest_ui.internals import (
    finish_every_message,
    let_the_browser_choose_the_page,
    merge_messages_without_loss,
    never_look_up_public_address,
    note_download_owners,
    send_without_delay,
)
from forest_ui.paths import ASSETS, plotly_script
from forest_ui.session import machine
from forest_ui.session.browser import issue_secrets
from forest_ui.shell.direct import direct_route
from forest_ui.shell.downloads import guard_downloads
from forest_ui.shell.launcher import FIRST_QUERY, addresses

_PIECE = 2**22
_FIRST_PICTURE = 4  # seconds in which the first page has the cores to itself

# Even if some text slipped through as markup, the browser would fetch nothing from elsewhere.
_ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"

_importing = threading.Lock()


def _add_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _ONLY_THIS_SERVER)
                headers.setdefault("Cache-Control", "no-cache")
            # Sent whole, a large download would be copied twice more on its way out.
            body = message.get("body", b"")
            last = max(len(body) - 1, 0) // _PIECE * _PIECE
            for start in range(0, last, _PIECE):
                await send({**message, "body": body[start : start + _PIECE], "more_body": True})
            await send({**message, "body": body[last:]} if last else message)

        await app(scope, receive, send_with_headers)

    return serve


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_script(), 1)


def _plotly(_: Request) -> Response:
    """Compressed once. The server would otherwise do it again for everyone in a class."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=3600"}
    return Response(_packed_plotly(), headers=headers, media_type="text/javascript")


def routes() -> list[BaseRoute]:
    plotly = Route("/assets/plotly/plotly.min.js", _plotly)
    return [direct_route(), plotly, Mount("/assets", StaticFiles(directory=ASSETS))]


def middleware() -> list[Middleware]:
    return [Middleware(_add_headers), Middleware(guard_downloads), Middleware(issue_secrets)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    never_look_up_public_address()
    send_without_delay()
    note_download_owners()
    finish_every_message()
    merge_messages_without_loss()
    let_the_browser_choose_the_page()
    # An upload would pass through the temp folder, which may be full or not the user's own.
    MultiPartParser.spool_max_size = sys.maxsize
    machine.use_one_heap()
    # A page waits this long each time it takes the interpreter back from someone's analysis.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    _announce()
    yield


def _announce() -> None:
    """Say where the app is and open it, which Streamlit does not do for an `st.App`."""
    hosts = (f"[{h}]" if ":" in h else h for h in addresses(st.get_option("server.address")))
    first, *others = (f"http://{host}:{st.get_option('server.port')}" for host in hosts)
    first += os.environ.get(FIRST_QUERY, "")
    print(f"Forest Explorer is at {first} (Ctrl+C, or closing this window, stops it)", flush=True)
    for url in others:
        print(f"Others can open {url}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(first,), daemon=True).start()


def import_app() -> None:
    """One thread at a time: two that import the same packages can meet half-made modules."""
    with _importing:
        for module in ("forest_ui.shell.frame", "forest_ui.shell.sidebar", "forest_ui.page"):
            import_module(module)


def _warm_up() -> None:
    """Load the libraries and kernels while the browser is still opening."""
    gc.disable()
    try:
        import_app()
    finally:
        gc.freeze()  # the libraries stay for good, so collections need not pause to scan them
        gc.enable()
    import_module("forest_core.engine").warm_up()
    import_module("scipy.special")  # for the first score's interval
    import_module("forest_core.tables.roles.outcome_names").warm_up()
    time.sleep(_FIRST_PICTURE)
    import_module("forest_core.explain.warming").warm_up_analyses()

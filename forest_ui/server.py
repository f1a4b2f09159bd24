"""The web server around the pages: local files in, nothing out."""

from __future__ import annotations

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from forest_core.engine import warm_up
from forest_ui.paths import ASSETS

# Even if some text slipped through as markup, the browser would fetch nothing from elsewhere.
_ONLY_THIS_SERVER = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"


def _add_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _ONLY_THIS_SERVER)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def routes() -> list[BaseRoute]:
    plotly = StaticFiles(directory=str(files("plotly") / "package_data"))
    return [Mount("/assets/plotly", plotly), Mount("/assets", StaticFiles(directory=ASSETS))]


def middleware() -> list[Middleware]:
    return [Middleware(_add_headers)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Load the kernels while the browser is still opening."""
    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
    yield

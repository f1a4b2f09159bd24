"""Serves a download only to the browser that made it."""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from forest_ui.internals import cookies_of_download_owners
from forest_ui.session.browser import cookie_among


def guard_downloads(app: ASGIApp) -> ASGIApp:
    """Middleware. Streamlit names a file by its contents, and gives it to anyone who asks."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        _, is_media, name = scope.get("path", "").partition("/media/")
        if scope["type"] == "http" and is_media:
            if not _may_have(HTTPConnection(scope), name):
                return await Response(status_code=404)(scope, receive, send)
            # Most downloads are zips already, and a large one would be packed again in silence.
            del MutableHeaders(scope=scope)["Accept-Encoding"]
        await app(scope, receive, send)

    return serve


def _may_have(request: HTTPConnection, name: str) -> bool:
    if (owners := cookies_of_download_owners(name)) is None:
        return True
    asking = cookie_among(request.cookies)  # empty, like its owner's, if cookies are refused
    return any(secrets.compare_digest(cookie_among(cookies), asking) for cookies in owners)

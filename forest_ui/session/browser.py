"""Knowing a browser again, by a secret in a cookie that scripts cannot read."""

from __future__ import annotations

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "forest_explorer"
_SECRET = re.compile("[0-9a-f]{64}")
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def secret_among(cookies: Mapping[str, str]) -> str:
    """The browser's secret, or a new one."""
    return cookie_among(cookies) or secrets.token_hex(32)


def cookie_among(cookies: Mapping[str, str]) -> str:
    """The browser's secret, or nothing."""
    given = cookies.get(_COOKIE, "")
    return given if _SECRET.fullmatch(given) else ""


def issue_secrets(app: ASGIApp) -> ASGIApp:
    """Middleware that sets or renews the cookie with each page."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and _opens_a_page(HTTPConnection(scope)):
                secret = secret_among(HTTPConnection(scope).cookies)
                # Under Strict, a link from another site would arrive without it and replace it.
                cookie = f"{_COOKIE}={secret}; Path=/; Max-Age={_SECONDS}; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await app(scope, receive, send_with_cookie)

    return serve


def _opens_a_page(request: HTTPConnection) -> bool:
    return request.scope["method"] == "GET" and "text/html" in request.headers.get("accept", "")

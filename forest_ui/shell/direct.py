"""The route by which a component asks Python for a picture, without a run of the script."""

from __future__ import annotations

import asyncio
import gzip
import json
import logging
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from forest_ui.internals import is_origin_allowed
from forest_ui.session.browser import cookie_among
from forest_ui.session.offers import Answer, offers_to

TOKEN_HEADER = "X-Forest-Tab"
LARGEST_QUESTION = 2**20


@dataclass
class _Queue:
    """One question is answered at a time, and of those waiting only the newest."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    newest: Request | None = None


_queues: WeakValueDictionary[tuple[str, str], _Queue] = WeakValueDictionary()


def direct_route() -> Route:
    return Route("/direct/{name}", _serve, methods=["POST"])


async def _serve(request: Request) -> Response:
    headers, name = request.headers, request.path_params["name"]
    offers = offers_to(headers.get(TOKEN_HEADER, ""), cookie_among(request.cookies))
    if offers is None or not is_origin_allowed(headers.get("Origin"), headers.get("Host")):
        return Response(status_code=403)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_QUESTION:
                return Response(status_code=413)
        question = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return Response(status_code=400)
    queue = _queues.setdefault((offers.token, name), _Queue())
    queue.newest = request
    async with queue.turn:
        answer = offers.answers.get(name)
        if answer is None or queue.newest is not request:
            return Response(status_code=204)
        return await run_in_threadpool(_respond, answer, question)


def _respond(answer: Answer, question: object) -> Response:
    from forest_ui.widgets.component import packed  # the server starts before the app is imported

    try:
        body = gzip.compress(packed(answer(question)), 1)  # or the event loop would do it
    except Exception:
        logging.getLogger(__name__).exception("A picture failed")
        return Response(status_code=500)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "no-store"}
    return Response(body, headers=headers, media_type="application/json")

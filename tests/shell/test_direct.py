import asyncio
import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from starlette.applications import Starlette

from forest_ui.session.entries import untouched_example
from forest_ui.session.library import Library
from forest_ui.session.offers import Offers
from forest_ui.session.stores import MemoryStore
from forest_ui.session.workspace import Workspace
from forest_ui.shell.direct import LARGEST_QUESTION, TOKEN_HEADER, direct_route

COOKIE, OTHER_COOKIE = "a" * 64, "b" * 64
APP = Starlette(routes=[direct_route()])


def finish(coroutine):
    """On a thread, since the browser tests leave an event loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


async def post(token, body=b"2", name="double", **changes):
    """Calls the route as the server would, with no socket. Returns the status and the answer."""
    own = {"host": "localhost:8501", "origin": "http://localhost:8501"}
    headers = own | {"cookie": f"forest_explorer={COOKIE}", TOKEN_HEADER.lower(): token} | changes
    scope = {"type": "http", "method": "POST", "path": f"/direct/{name}", "query_string": b""}
    scope["headers"] = [(key.encode(), value.encode()) for key, value in headers.items()]
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    await APP(scope, receive, send)
    return sent[0]["status"], sent[1]["body"] and json.loads(gzip.decompress(sent[1]["body"]))


@pytest.fixture
def tab():
    return Offers(cookie=COOKIE, answers={"double": lambda n: np.array([2 * n, np.nan])})


def test_a_tab_gets_its_own_answers_and_no_other_tab_s(tab):
    other = Offers(cookie=OTHER_COOKIE, answers={"double": lambda _: "theirs"})
    assert finish(post(tab.token)) == (200, [4, None])
    assert finish(post(other.token)) == (403, b"")
    assert finish(post(tab.token, name="withdrawn")) == (204, b"")


@pytest.mark.parametrize(
    "wrong",
    [
        {"cookie": ""},
        {"cookie": f"forest_explorer={OTHER_COOKIE}"},
        {TOKEN_HEADER.lower(): ""},
        {"origin": "null"},
        {"host": "elsewhere.invalid", "origin": "http://elsewhere.invalid"},
    ],
)
def test_a_wrong_cookie_token_origin_or_host_is_refused(tab, wrong, monkeypatch):
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(f"streamlit.net_util.{lookup}", lambda: None)
    assert finish(post(tab.token, **wrong)) == (403, b"")


def test_a_closed_tab_s_token_is_spent():
    token = Offers(answers={"double": str}).token
    assert finish(post(token))[0] == 403


def test_a_bad_question_is_refused_and_a_fault_reveals_nothing(tab):
    assert finish(post(tab.token, b"{"))[0] == 400
    assert finish(post(tab.token, b" " * LARGEST_QUESTION + b"1"))[0] == 413
    assert finish(post(tab.token, b"{}")) == (500, b"")


def test_work_leaves_the_event_loop_free_and_the_newest_question_wins(tab):
    release, answered = threading.Event(), []
    tab.answers["double"] = lambda n: release.wait(20) and (answered.append(n) or n)

    async def three_at_once():
        asking = []
        for body in (b"1", b"2", b"3"):
            asking.append(asyncio.create_task(post(tab.token, body)))
            await asyncio.sleep(0)
        release.set()
        return await asyncio.gather(*asking)

    assert finish(three_at_once()) == [(200, 1), (204, b""), (200, 3)]
    assert answered == [1, 3]


def test_a_tried_forest_decides_nothing_and_is_not_grown_again_once_chosen():
    space = Workspace(Library(MemoryStore(2**24), "browser"), untouched_example("penguins"))
    before = space.study
    space.forest_job()
    tried = space.forests.try_forest(before.with_settings(max_features=5), seconds=60)
    assert space.study is before and tried.n_trees == 100
    space.change_settings(max_features=5)
    assert space.forest_job().forest(100).trees[99] is tried.trees[99]

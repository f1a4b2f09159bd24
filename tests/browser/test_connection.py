import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.harness import PATIENCE_MS, Server

KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(...all) { super(...all); window.socket = this; }
}"""


def test_a_page_says_that_its_server_has_stopped_and_carries_on_when_it_returns(new_app):
    with Server() as server:
        app = new_app(server=server).open("/votes", table="penguins")
        app.set_slider("Number of trees", 7)
        before, notice = app.answer, app.page.get_by_role("alertdialog")
        server.kill()
        expect(notice).to_contain_text("Forest Explorer has stopped")
        for _ in range(3):
            app.page.keyboard.press("Escape")
        expect(notice).to_be_visible()

        with app.page.expect_event("load", timeout=PATIENCE_MS):
            server.restart()
        assert app.settle().answer == before and not notice.is_visible()
        app.set_slider("Number of trees", 9)
        assert app.answer != before
        app.page.close()


def test_a_short_drop_keeps_the_page_as_it_is(app):
    app.page.add_init_script(KEEP_SOCKETS)
    app.open(trees=7)
    with app.rerun():
        app.page.evaluate("window.samePage = true; socket.close()")
    app.set_slider("Number of trees", 9)
    assert "9 trees" in app.answer and app.page.evaluate("window.samePage")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_a_page_notices_a_distant_server_that_has_gone_silent(new_app):
    with Server(host="127.0.0.2") as server:
        app = new_app(server=server).open(trees=7)
        process, notice = psutil.Process(server.process.pid), app.page.get_by_role("alertdialog")
        process.suspend()
        expect(notice).to_contain_text("cannot be reached", timeout=30_000)
        with app.rerun():
            process.resume()
        assert "7 trees" in app.answer and not notice.is_visible()
        app.page.close()

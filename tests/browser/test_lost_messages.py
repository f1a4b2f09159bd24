"""No page waits for good on a message that went missing, and none acts twice on a repeat."""

import io
from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

REFRESH, SLIDERS = "_run_end", "sliders"


def noise(n_rows, n_columns):
    """Its trees are deep, so a forest takes several runs to fill in."""
    cells, file = np.random.default_rng(0).integers(0, 999, (n_rows, n_columns)), io.StringIO()
    cells[:, 0] %= 3
    header = ",".join(["grade", *(f"x{j}" for j in range(n_columns - 2)), "price"])
    np.savetxt(file, cells, "%d", ",", header=header, comments="")
    return file.getvalue()


class Wire:
    """Stands between a tab and the test's own server, and mishandles one component's event."""

    def __init__(self, app):
        self.key = self.mishap = self.held = None
        self.deaf = False
        self.n_sent = 0  # events of that component since the mishap was planned
        app.page.route_web_socket("**/_stcore/stream", self._connect)

    def plan(self, key, mishap):
        self.key, self.mishap, self.n_sent = key, mishap, 0

    def _connect(self, tab):
        self.tab, self.server = tab, tab.connect_to_server()
        tab.on_message(self._from_tab)
        self.server.on_message(self._from_server)

    def _from_tab(self, message):
        widgets = BackMsg.FromString(message).rerun_script.widget_states.widgets
        mishap = None
        if any(w.json_trigger_value and w.id.endswith(f"-{self.key}__events") for w in widgets):
            mishap, self.mishap = self.mishap, None
            self.n_sent += 1
            self.deaf = mishap == "reply lost"
        if mishap == "server busy":
            self.held = []
        if self.held is not None:
            self.held.append(message)
        elif mishap == "connection dropped":
            self.server.close()
            self.tab.close()
        elif mishap != "request lost":
            self.server.send(message)

    def _from_server(self, message):
        if not self.deaf:
            self.tab.send(message)


@pytest.fixture
def wire(app):
    return Wire(app)


def test_a_page_lives_on_after_a_large_table_is_freed(app):
    app.open(trees=20).upload("large.csv", noise(40_000, 14))
    app.choose("Column to predict", "grade")
    assert "Predicting grade with 20 trees" in app.answer
    app.set_slider("Number of trees", 7)
    assert "Predicting grade with 7 trees" in app.answer


@pytest.mark.parametrize("mishap", ["request lost", "reply lost", "connection dropped"])
def test_a_growing_forest_fills_in(app, wire, mishap):
    app.open(trees=2).upload("noise.csv", noise(10_000, 8))
    wire.plan(REFRESH, mishap)
    app.set_slider("Number of trees", 150)
    assert wire.mishap is None and "with 150 trees" in app.answer
    expect(app.page.locator(".fx-status")).to_be_hidden()


def test_a_page_that_missed_the_last_run_is_drawn_again(app, wire):
    app.open(trees=2).upload("noise.csv", noise(10_000, 8))
    wire.plan(REFRESH, "server busy")
    app.set_slider("Number of trees", 150, working=True)
    app.page.wait_for_timeout(8000)  # the forest is finished meanwhile
    assert 2 <= wire.n_sent <= 3
    with app.rerun():
        first, wire.held, wire.deaf = wire.held[0], None, True
        wire.server.send(first)
    assert "with 150 trees" in app.answer


@pytest.mark.parametrize("mishap", ["request lost", "reply lost", "connection dropped"])
def test_a_new_random_draw_is_made_once(app, wire, mishap):
    def seed():
        return parse_qs(urlparse(app.page.url).query)["seed"]

    app.open(table="penguins", trees=5, seed=3).click("New random draw")
    once = seed()
    app.open(table="penguins", trees=5, seed=3)
    wire.plan(SLIDERS, mishap)
    app.click("New random draw")
    assert wire.n_sent > 1 and seed() == once


@pytest.mark.parametrize("mishap", ["request lost", "reply lost"])
def test_a_press_of_the_clicker_is_made_once(app, wire, mishap):
    def press():
        with app.rerun():
            app.page.keyboard.press("Shift+PageDown")
        return app.page.url

    before = app.open("/learn", step=1, part=1).page.url
    once = press()
    app.open("/learn", step=1, part=1)
    wire.plan("lesson-keys", mishap)
    assert press() == once != before and wire.n_sent > 1


@pytest.mark.parametrize("mishap", ["request lost", "reply lost"])
def test_a_step_of_play_adds_one_tree(app, wire, mishap):
    app.open(table="penguins", trees=5)
    wire.plan(SLIDERS, mishap)
    app.click(app.page.get_by_role("button", name="Step"))
    assert wire.mishap is None and "with 6 trees" in app.answer and "trees=6" in app.page.url


@pytest.mark.parametrize("mishap", ["request lost", "reply lost"])
def test_a_point_is_drawn_once(app, wire, mishap):
    app.open("/playground", trees=5)
    wire.plan("playground", mishap)
    app.click(app.page.locator(".fx-of-forest canvas"))
    assert wire.n_sent > 1
    app.page.reload()
    expect(app.settle().page.locator(".fx-playground")).to_have_attribute("data-points", "161")


def test_a_lost_tick_is_made_again(app, wire):
    app.open("/data", table="penguins", trees=5)
    wire.plan("columns", "request lost")
    app.click(app.page.get_by_role("checkbox", name="Use island"))
    assert wire.n_sent > 1
    app.page.reload()
    expect(app.settle().page.get_by_role("checkbox", name="Use island")).not_to_be_checked()

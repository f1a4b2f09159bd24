"""A user who clicks, types, uploads and turns pages at random, without waiting for the app."""

import random
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
from playwright.sync_api import Error as PlaywrightError

from forest_ui.widgets.navigation import QUESTIONS

PAGES = [name.capitalize() for name in QUESTIONS]
_PAUSES_MS = (0, 0, 30, 100, 300, 600)
_GLANCE_MS = 1500  # what is not there by then is given up
_CONTROLS = """:is([data-testid=stMain], [data-testid=stPopoverBody]) :is(
    button:enabled, [role=tab], summary, canvas, .node, .fx-chart, .fx-columns input,
    [data-testid=stCheckbox] label, [data-testid=stRadio] label
):visible"""
# These go on by themselves for long, so the page would rightly not finish.
_ENDLESS = ("Play", "Improve", "Search", "Start")


@cache
def table_of(n_rows):
    rng = np.random.default_rng(n_rows)
    age, spend = rng.integers(18, 80, n_rows), rng.gamma(2, 30, n_rows).round(2)
    plan = rng.choice(["basic", "plus", "pro"], n_rows)
    left = np.where(age / 40 + (plan == "basic") + rng.normal(size=n_rows) > 2, "Yes", "No")
    frame = pd.DataFrame({"age": age, "spend": spend, "plan": plan, "left": left})
    frame.insert(0, f"region of {n_rows}", rng.choice(list("NESW"), n_rows))
    buffer = frame.to_csv(index=False).encode()
    return {"name": f"customers-{n_rows}.csv", "mimeType": "text/csv", "buffer": buffer}


class ImpatientUser:
    """`done` lists the actions so far. The seed fixes the choices, though not the app's timing."""

    def __init__(self, app, seed, table_sizes):
        self.app, self.page, self.table_sizes = app, app.page, table_sizes
        self.random, self.done = random.Random(seed), []

    def act(self):
        weights = {
            self.click_something: 6,
            self.turn_page: 4,
            self.choose_something: 3,
            self.type_something: 2,
            self.move_slider: 2,
            self.press_in_sidebar: 3,
            self.upload: 1,
        }
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.done.append(action.__name__)
        self.page.set_default_timeout(_GLANCE_MS)
        with suppress(PlaywrightError):  # it went away, or was covered, before the hand got there
            action()
        self.page.set_default_timeout(30_000)
        self.page.wait_for_timeout(self.random.choice(_PAUSES_MS))

    def click_something(self):
        if control := self._one_of(self.page.locator(_CONTROLS)):
            words = (control.text_content() or "").strip()
            if not words.startswith(_ENDLESS):
                self._note(words or control.get_attribute("aria-label"))
                self._click(control)

    def press_in_sidebar(self):
        name = self.random.choice(["Undo", "Undo", "Redo", "New random draw", "See what it found"])
        if button := self._one_of(self.app.sidebar.get_by_role("button", name=name)):
            self._note(name)
            self._click(button)

    def turn_page(self):
        self._note(title := self.random.choice(PAGES))
        self.page.keyboard.press("Escape")
        self.app.page_link(title).click()

    def choose_something(self):
        if box := self._one_of(self.page.locator("input[role=combobox]:visible")):
            self._note(box.get_attribute("aria-label"))
            box.click()
            options = self.page.get_by_role("listbox").get_by_role("option")
            options.first.wait_for()
            if option := self._one_of(options):
                self._note(option.text_content())
                option.click()

    def type_something(self):
        fields = "input:is([type=text], [type=number]):not([role=combobox]):visible"
        if field := self._one_of(self.app.main.locator(fields)):
            self._note(field.get_attribute("aria-label"))
            field.fill(str(self.random.randint(1, 9)))
            if self.random.random() < 0.5:  # or else it is sent by the next click
                field.press("Enter")

    def move_slider(self):
        if not self.app.slider("Number of trees").is_visible():
            self.app.sidebar.get_by_text("The forest's sliders").click()
        self._note(name := self.random.choice(["Number of trees", "Features per", "Sample frac"]))
        # Mostly down, so that a large table's forest stays quick to grow.
        for key in self.random.choices(["ArrowLeft", "ArrowRight", "PageDown"], k=3):
            self.app.slider(name).first.press(key)

    def upload(self):
        self._note(n_rows := self.random.choice(self.table_sizes))
        self.app.sidebar.locator("input[type=file]").set_input_files(table_of(n_rows))

    def _one_of(self, controls):
        share, count = self.random.random(), controls.count()
        return controls.nth(int(share * count)) if count else None

    def _click(self, control):
        """Once, or twice on the same spot, whatever has moved under the pointer by then."""
        gap = self.random.choice([None, None, 0, 250])
        control.click(force=True)
        if gap is not None:
            self._note(f"again after {gap} ms")
            self.page.wait_for_timeout(gap)
            self.page.mouse.down(click_count=2)
            self.page.mouse.up(click_count=2)

    def _note(self, detail):
        self.done[-1] += f" / {str(detail)[:40]}"

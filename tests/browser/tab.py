"""Drives the app in any of the three browsers. For Chromium alone, harness.App does more.

with Server() as server, open_tab("webkit", server) as tab:
    tab.open("/votes", table="penguins").drag(tab.slider("Number of trees"), -60)
    tab.screenshot("votes.png")
"""

import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlencode

from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import webdrivers
from tests.browser.harness import PATIENCE_MS, SETTLED

_LISTEN = """
if (window.faults) return;
window.faults = [];
addEventListener("error", (event) => faults.push(`Script error: ${event.message}`));
addEventListener("unhandledrejection", (event) => faults.push(`Script error: ${event.reason}`));
addEventListener("securitypolicyviolation", (event) => faults.push(`Blocked: ${event.blockedURI}`));
"""

_FAULTS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const hasRules = (sheet) => sheet?.cssRules.length > 0
  && [...sheet.cssRules].every((rule) => !rule.href || hasRules(rule.styleSheet));
const styles = all("link[rel=stylesheet], body style").filter((s) => s.href || s.textContent);
const unstyled = all(".fx-slider i").some((knob) => getComputedStyle(knob).position === "static");
return [
  ...(window.faults ?? []),
  ...all("[data-testid=stException]").map((box) => box.innerText),
  ...(document.body.innerText.match(/BidiComponent Error.{0,200}/s) ?? []),
  ...styles.filter((s) => !hasRules(s.sheet)).map((s) => `No styles: ${s.outerHTML.slice(0, 99)}`),
  ...(unstyled ? ["No styles on the sliders"] : []),
];
"""


@contextmanager
def open_tab(browser, server, size=(1366, 768)):
    """A new user of `server`, in "chromium", "firefox" or "webkit"."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as downloads,
        webdrivers.start(browser, Path(downloads)) as driver,
    ):
        tab = Tab(browser, driver, server, Path(downloads))
        tab.resize(*size)
        yield tab


class Tab:
    """`driver` is Selenium's. Actions return once the page has settled, and fail on any fault."""

    def __init__(self, browser, driver, server, downloads):
        self.browser, self.driver, self.server = browser, driver, server
        self._downloads = downloads
        self._log_start = len(server.log)

    def js(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self, condition, what):
        """Return the first true result of `condition()`."""
        try:
            return WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.1).until(lambda _: condition())
        except TimeoutException:
            raise AssertionError(f"{self.browser} waited in vain for {what}") from None

    def resize(self, width, height):
        self.driver.set_window_size(width, height)
        inside = self.js("return [innerWidth, innerHeight]")
        self.driver.set_window_size(2 * width - inside[0], 2 * height - inside[1])

    def open(self, path="/", **query):
        self.driver.get(self.server.url + path + (f"?{urlencode(query)}" if query else ""))
        return self.settle()

    def reload(self):
        self.driver.refresh()
        return self.settle()

    def go_to(self, path):
        """Switch page within the session, whether or not its link is in view."""
        with self.rerun():
            self.js(
                "history.pushState({}, '', arguments[0] + location.search);"
                "dispatchEvent(new PopStateEvent('popstate'))",
                path,
            )
        return self

    def settle(self, after=0):
        def settled():
            self.js(_LISTEN)
            broken = self.js("return document.body?.innerText.includes('BidiComponent Error')")
            return broken or self.js(f"return ({SETTLED})(arguments[0])", [after, False])

        self.wait(settled, "the page to settle")
        self.check()
        return self

    @contextmanager
    def rerun(self):
        """Wrap any gesture that reruns the app, to wait for its result."""
        before = self.js("return Number(document.documentElement.dataset.run)")
        yield
        self.settle(before)

    def check(self):
        faults = self.js(_FAULTS)
        if "Traceback" in (log := self.server.log[self._log_start :]):
            faults.append(log)
        assert not faults, f"{self.browser} at {self.driver.current_url}:\n" + "\n".join(faults)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        """The first visible element that matches a CSS selector and holds `text`."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((one) => one.getClientRects().length && one.textContent.includes(arguments[1]))"""
        return self.wait(lambda: self.js(script, selector, text), f"{selector} {text}")

    def slider(self, name):
        return self.find(f'[role=slider][aria-label^="{name}"]')

    def _point_at(self, element):
        # By coordinates, because WebKit's driver will not aim at a part of an SVG.
        script = """arguments[0].scrollIntoView({block: "nearest"});
            const { x, y, width, height } = arguments[0].getBoundingClientRect();
            return [x + width / 2, y + height / 2].map(Math.round)"""
        gesture = ActionChains(self.driver, duration=0)
        gesture.w3c_actions.pointer_action.move_to_location(*self.js(script, element))
        return gesture

    def click(self, element):
        with self.rerun():
            self._point_at(element).click().perform()

    def drag(self, element, right, down=0, reruns=True):
        """Drag from the middle of an element, by so many pixels."""
        gesture = self._point_at(element).click_and_hold()
        for _ in range(4):
            gesture.move_by_offset(right // 4, down // 4)
        with self.rerun() if reruns else nullcontext():
            gesture.release().perform()

    def upload(self, path, within="[data-testid=stSidebar]"):
        with self.rerun():
            self.find_all(f"{within} input[type=file]")[0].send_keys(str(Path(path).resolve()))

    def download(self, label):
        """Click the button with this label, and return the path of the file that it saves."""
        before = set(self._downloads.iterdir())
        self._point_at(self.find("button", label)).click().perform()

        def saved():
            new = set(self._downloads.iterdir()) - before
            partial = any(f.suffix in (".part", ".crdownload", ".wkdownload") for f in new)
            return not partial and next(
                (f for f in new if f.name[0] != "." and f.stat().st_size), None
            )

        file = self.wait(saved, f"the download of {label}")
        self.settle()
        return file

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))

    @property
    def text(self):
        return self.js("return document.querySelector('[data-testid=stMain]').innerText")

    @property
    def answer(self):
        return self.js("return arguments[0].innerText", self.find(".fx-answer"))

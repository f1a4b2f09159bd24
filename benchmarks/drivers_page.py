"""Click to answer, and to complete paint, for each part of the Drivers page: adult, 100 trees.

python -m benchmarks.drivers_page [--repeats N]
"""

import argparse
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator

from benchmarks.browser import TABLES, tab, timed
from forest_ui.drivers.shared import TABS
from tests.browser.harness import App, Server, chromium

ANSWER_MS, COMPLETE_MS = 1000, 3000

# Notes the first frame in which the opening sentence names the drivers.
WATCH_ANSWER = """() => {
  window.answered = null;
  const frame = () => {
    const sentence = document.querySelector(".fx-answer")?.textContent ?? "";
    if (sentence.includes("relies most on")) window.answered = performance.now() - window.began;
    else requestAnimationFrame(frame);
  };
  frame();
}"""


def gestures(app: App) -> Iterator[tuple[str, Callable[[], object]]]:
    page = app.page

    def option(box: str) -> Callable[[], object]:
        page.get_by_role("combobox", name=box, exact=True).click()
        return page.get_by_role("option").nth(2).click

    yield (
        "Open the page",
        page.get_by_test_id("stTopNavLink").filter(has_text="Drivers").first.click,
    )
    for name in (*TABS[1:], TABS[0]):
        yield name, page.get_by_role("tab", name=name).click
        if name == "How a column acts":
            yield "Another column", option("Column to vary")
            yield "A pair of columns", option("Together with")
        if name in ("Why this row", "Similar rows"):
            up = page.locator(".st-key-selected_row").get_by_test_id("stNumberInputStepUp")
            yield f"{name}: next row", up.click


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats, times = parser.parse_args().repeats, defaultdict(list)
    with chromium() as browser, Server() as server:
        for _ in range(repeats):
            with tab(browser, server) as app:  # a new tab has nothing cached
                app.open().upload(TABLES / "adult.data")
                app.page.evaluate(WATCH_ANSWER)
                for name, gesture in gestures(app):
                    complete = timed(app, gesture)[-1]["ms"]
                    if name == "Open the page":
                        times["Its answer"].append(app.page.evaluate("answered"))
                    times[name].append(complete)
    missed = 0
    for name, each in times.items():
        ms, allowed = statistics.median(each), ANSWER_MS if name == "Its answer" else COMPLETE_MS
        print(f"{name:26} {ms:6.0f} ms of {allowed}")
        missed += ms > allowed
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())

"""Click to answer, and to complete paint, for each part of the Drivers page: adult, 100 trees.

python -m benchmarks.drivers_page [--repeats N]
"""

import argparse
import sys
from collections.abc import Iterator

from benchmarks.browser import TABLES, timed
from benchmarks.tours import (
    ANSWER_MS,
    COMPLETE_MS,
    Gesture,
    Gestures,
    median_visit,
    page_link,
    pause,
    time_to_answer,
)
from forest_ui.pages.drivers.shared import TABS
from tests.browser.harness import App


def gestures(app: App) -> Gestures:
    page = app.page

    def option(box: str) -> Gesture:
        page.get_by_role("combobox", name=box, exact=True).click()
        return page.get_by_role("option").nth(2).click

    for name in (*TABS[1:], TABS[0]):
        yield name, page.get_by_role("tab", name=name).click
        if name == "How a column acts":
            yield "Another column", option("Column to vary")
            yield "A pair of columns", option("Together with")
        if name in ("Why this row", "Similar rows"):
            up = page.locator(".st-key-selected_row").get_by_test_id("stNumberInputStepUp")
            yield f"{name}: next row", up.click


def visit(app: App) -> Iterator[tuple[str, float]]:
    app.open().upload(TABLES / "adult.data")
    pause(app)
    answer, complete = time_to_answer(app, page_link(app, "Drivers"), "relies most on")
    yield "Its answer", answer
    yield "Open the page", complete
    for name, gesture in gestures(app):
        yield name, timed(app, gesture)[-1]["ms"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    missed = 0
    for name, ms in median_visit(visit, parser.parse_args().repeats).items():
        allowed = ANSWER_MS if name == "Its answer" else COMPLETE_MS
        print(f"{name:26} {ms:6.0f} ms of {allowed}")
        missed += ms > allowed
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())

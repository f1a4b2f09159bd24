"""Key press to complete paint for opening each part of the Learn page, and for each control.

python -m benchmarks.learn_page [TABLE ...] [--repeats N]
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from benchmarks.browser import open_table, tab, timed
from benchmarks.tours import (
    page_link,
    pause,
)
from forest_ui.pages.learn import script
from tests.browser.harness import App, Server, chromium
from tests.browser.lessons import controls, guesses

TARGETS = {"diamonds.csv": "price"}
OPENING_MS, CONTROL_MS = 1000, 300
READING_MS = 4000  # on the first step, which is when the app loads scikit-learn


def tour(app: App, table: str) -> Iterator[tuple[str, str, float]]:
    """In a fresh session, so that no result comes from the user's cache."""
    for part in script.parts():
        if part.step == 1:
            pause(app)
            opening = page_link(app, "Learn")
        else:
            opening = partial(app.page.keyboard.press, "PageDown")
        name = f"{part.step}. {part.words.get('name', part.step_title)}"
        yield name, "open", timed(app, opening)[-1]["ms"]
        if part.step == 1:
            app.page.wait_for_timeout(READING_MS)
        if table != "saints" and part.function == "choose_a_split":
            yield (
                name,
                "Use my table",
                timed(app, app.page.get_by_text("Use my table").click)[-1]["ms"],
            )
        for control, gesture in controls(app):
            yield name, control, timed(app, gesture)[-1]["ms"]
        yield name, "guess", timed(app, guesses(app).first.click)[-1]["ms"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["saints", "diabetes", "diamonds.csv"])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with chromium() as browser, Server() as server:
        for table in options.tables:
            times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
            for _ in range(options.repeats):
                with tab(browser, server) as app:
                    if open_table(app, table, TARGETS.get(table)):
                        for part, gesture, ms in tour(app, table):
                            times[part][gesture].append(ms)
            for part, gestures in times.items():
                medians = {gesture: statistics.median(each) for gesture, each in gestures.items()}
                opening, slowest = medians.pop("open"), max(medians, key=medians.__getitem__)
                over = "   over" * (opening > OPENING_MS or medians[slowest] > CONTROL_MS)
                print(
                    f"{table:13} {part:26} opens in {opening:5.0f} ms   "
                    f"slowest control {medians[slowest]:4.0f} ms ({slowest}){over}"
                )


if __name__ == "__main__":
    main()

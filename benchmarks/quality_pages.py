"""Click to answer, and to complete paint, on the Quality and Tune pages: adult, 100 trees.

python -m benchmarks.quality_pages [--repeats N] [--long]

Opening a page must answer within 1 s and be complete within 3 s. Other work may take longer,
but must show progress within 1 s. --long adds the other models and the search.
"""

import argparse
import sys
from collections.abc import Iterator

from benchmarks.browser import TABLES, timed
from benchmarks.tours import (
    ANSWER_MS,
    COMPLETE_MS,
    Gesture,
    median_visit,
    page_link,
    time_to_answer,
)
from tests.browser.harness import App

OPENING_WORDS = {"Quality": "had not seen", "Tune": "may do better"}
Step = tuple[str, Gesture]


def gestures(app: App, long: bool) -> Iterator[Step]:
    page = app.page

    def link(name: str) -> Step:
        return name, page_link(app, name)

    def control(role: str, name: str) -> Step:
        return f"  {name}", page.get_by_role(role, name=name).click

    yield link("Quality")
    yield "  Move the threshold", lambda: app.slider("Decision threshold").press("ArrowLeft")
    yield control("tab", "ROC")
    for name in ("Balance the classes", "Stop balancing"):
        yield f"  {name}", app.main.get_by_text("Balance the classes").click
    yield control("tab", "Other models")
    yield control("button", "Run the test")
    if long:
        yield "  Other models", page.get_by_text("Compare with other models").click
    yield link("Tune")
    yield "  Advanced", app.main.get_by_text("Advanced", exact=True).click
    if long:
        yield "  Search", page.locator(".st-key-start_search button").first.click
    yield control("tab", "Pin and compare")
    yield control("button", "Pin this forest")
    yield control("tab", "How many trees")
    yield control("tab", "Strength and correlation")


def visit(app: App, long: bool) -> Iterator[tuple[tuple[str, str], float]]:
    app.open().upload(TABLES / "adult.data")
    for name, gesture in gestures(app, long):
        if name in OPENING_WORDS:
            first, whole = time_to_answer(app, gesture, OPENING_WORDS[name])
        else:
            paints = timed(app, gesture)
            first, whole = paints[0]["ms"], paints[-1]["ms"]
        yield (name, "first"), first
        yield (name, "whole"), whole


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--long", action="store_true")
    options, missed = parser.parse_args(), False
    times = median_visit(lambda app: visit(app, options.long), options.repeats)
    for name in dict.fromkeys(name for name, _ in times):
        first, whole = times[name, "first"], times[name, "whole"]
        slow = first > ANSWER_MS or (name in OPENING_WORDS and whole > COMPLETE_MS)
        print(f"{name:28} first {first:6.0f} ms   complete {whole:6.0f} ms{'   SLOW' * slow}")
        missed |= slow
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

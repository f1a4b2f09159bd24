"""Click to answer, and to complete paint, on the Quality and Tune pages: adult, 100 trees.

python -m benchmarks.quality_pages [--repeats N] [--long]

Opening a page must answer within 1 s and be complete within 3 s. Other work may take longer,
but must show progress within 1 s. --long adds the other models and the search.
"""

import argparse
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator

from benchmarks.browser import TABLES, tab, timed
from tests.browser.harness import App, Server, chromium

ANSWER_MS, COMPLETE_MS = 1000, 3000
OPENING_WORDS = {"Quality": "had not seen", "Tune": "trees"}
Step = tuple[str, Callable[[], object]]

# Notes the first frame after the click in which the page has a new opening sentence.
AWAIT_WORDS = """(words) => {
  const read = () => document.querySelector(".fx-answer h1")?.textContent ?? "";
  const before = read();
  window.answerMs = new Promise((seen) => {
    const look = () => read() !== before && read().includes(words)
      ? seen(performance.now() - window.began) : requestAnimationFrame(look);
    look();
  });
}"""


def gestures(app: App, long: bool) -> Iterator[Step]:
    page = app.page

    def link(name: str) -> Step:
        return name, page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click

    def control(role: str, name: str) -> Step:
        return f"  {name}", page.get_by_role(role, name=name).click

    yield link("Quality")
    yield "  Move the threshold", lambda: app.slider("Decision threshold").press("ArrowLeft")
    yield control("tab", "ROC")
    for name in ("Balance the classes", "Stop balancing"):
        yield f"  {name}", app.main.get_by_text("Balance the classes").click
    yield control("tab", "Second opinion")
    yield control("button", "Run the test")
    if long:
        yield "  Other models", page.get_by_text("Compare with other models").click
    yield link("Tune")
    if long:
        yield "  Search", page.locator(".st-key-start_search button").first.click
    yield control("tab", "Pin and compare")
    yield control("button", "Pin this forest")
    yield control("tab", "How many trees")
    yield control("tab", "Strength and correlation")


def measure(app: App, long: bool) -> Iterator[tuple[str, float, float]]:
    app.open().upload(TABLES / "adult.data")
    for name, gesture in gestures(app, long):
        if name in OPENING_WORDS:
            app.page.evaluate(AWAIT_WORDS, OPENING_WORDS[name])
        paints = timed(app, gesture)
        first = app.page.evaluate("answerMs") if name in OPENING_WORDS else paints[0]["ms"]
        yield name, first, paints[-1]["ms"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--long", action="store_true")
    options, runs, missed = parser.parse_args(), defaultdict(list), False
    with chromium() as browser, Server() as server:
        for _ in range(options.repeats):
            with tab(browser, server) as app:
                for name, *times in measure(app, options.long):
                    runs[name].append(times)
    for name, all_times in runs.items():
        first, whole = map(statistics.median, zip(*all_times, strict=True))
        slow = first > ANSWER_MS or (name in OPENING_WORDS and whole > COMPLETE_MS)
        print(f"{name:28} first {first:6.0f} ms   complete {whole:6.0f} ms{'   SLOW' * slow}")
        missed |= slow
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

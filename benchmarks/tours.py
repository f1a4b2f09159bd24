"""What the benchmarks of single pages share: gestures, and the loops that time them."""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from benchmarks.browser import open_table, tab, timed
from tests.browser.harness import App, Server, chromium

Name = TypeVar("Name", bound=Hashable)
Gesture = Callable[[], object]
Gestures = Iterator[tuple[str, Gesture]]

ANSWER_MS, COMPLETE_MS = 1000, 3000  # allowed for opening a page
# Table: (column to predict, milliseconds allowed for a gesture)
TOURED = {"penguins": (None, 300), "diamonds.csv": ("price", 700)}

# Notes the first frame after the click in which the page has a new opening sentence.
_AWAIT_WORDS = """(words) => {
  const read = () => document.querySelector(".fx-answer h1")?.textContent ?? "";
  const before = read();
  window.answerMs = new Promise((seen) => {
    const look = () => read() !== before && read().includes(words)
      ? seen(performance.now() - window.began) : requestAnimationFrame(look);
    look();
  });
}"""


def pause(app: App) -> None:
    """As a reader would. The tab loads Plotly in its first pause."""
    app.page.wait_for_function("window.Plotly")


def page_link(app: App, title: str) -> Gesture:
    return lambda: app.page_link(title).click()


def open_tab(app: App, name: str) -> tuple[str, Gesture]:
    return f"Tab: {name}", app.page.get_by_role("tab", name=name).click


def time_to_answer(app: App, gesture: Gesture, words: str) -> tuple[float, float]:
    """Milliseconds to an opening sentence that holds `words`, and to the complete page."""
    app.page.evaluate(_AWAIT_WORDS, words)
    complete = timed(app, gesture)[-1]["ms"]
    return app.page.evaluate("answerMs"), complete


def median_visit(
    visit: Callable[[App], Iterable[tuple[Name, float]]], repeats: int
) -> dict[Name, float]:
    """The median of each time that `visit` yields. Each visit has a new tab, with no cache."""
    times = defaultdict(list)
    with chromium() as browser, Server() as server:
        for _ in range(repeats):
            with tab(browser, server) as app:
                for name, time in visit(app):
                    times[name].append(time)
    return {name: statistics.median(each) for name, each in times.items()}


def time_tours(description: str | None, tours: dict[str, Callable[[App, int], Gestures]]) -> None:
    """Print the median of each gesture. `tours` gives one turn's gestures, by page title."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--table", choices=list(TOURED))
    options = parser.parse_args()
    with chromium() as browser, Server() as server, tab(browser, server) as app:
        for table, (target, allowed) in TOURED.items():
            if options.table not in (None, table) or not open_table(app, table, target):
                continue
            for title, tour in tours.items():
                app.go_to(title)
                times = defaultdict(list)
                for turn in range(options.repeats):
                    for name, gesture in tour(app, turn):
                        times[name].append(timed(app, gesture)[-1]["ms"])
                for name, each in times.items():
                    median = statistics.median(each)
                    over = f"   over {allowed} ms" * (median > allowed)
                    print(f"{table:14} {title:8} {name:26} {median:6.0f} ms{over}", flush=True)

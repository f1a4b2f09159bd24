"""Click to complete paint for each control of the Samples and Votes pages, with 100 trees.

python -m benchmarks.votes_page [--repeats N] [--table penguins]
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.browser import open_table, tab, timed
from tests.browser.harness import App, Server, chromium

Gestures = Iterator[tuple[str, Callable[[], object]]]

# Table: (column to predict, milliseconds allowed)
TABLES = {"penguins": (None, 300), "diamonds.csv": ("price", 700)}


def samples(app: App, turn: int) -> Gestures:
    page = app.page
    cell = {"x": 300 + 45 * turn, "y": 55 + 22 * (turn % 8)}
    yield "Grid cell", partial(page.locator(".st-key-samples_grid canvas").click, position=cell)
    for name, key in (("Row tile", "samples_rows"), ("Tree tile", "samples_trees")):
        yield name, page.locator(f".st-key-{key} button:not([data-selected])").nth(20 + turn).click
    yield "Next page", page.locator(".st-key-samples_page button").last.click


def votes(app: App, turn: int) -> Gestures:
    """Each turn has a new forest, so that no list or map comes from a cache."""
    page, step_up = app.page, "stNumberInputStepUp"

    def open_tab(name: str) -> tuple[str, Callable[[], object]]:
        return f"Tab: {name}", page.get_by_role("tab", name=name).click

    app.click("New random draw")
    yield "Next row", page.locator(".st-key-votes_row").get_by_test_id(step_up).click
    ways = page.locator(".st-key-votes_way button")
    yield "Closest calls", ways.nth(1).click
    yield "Confident mistakes", ways.nth(2).click
    app.click(ways.nth(0))
    box = page.get_by_role("textbox", name="Search any column")
    box.fill(f"e {turn + 3 if 'price' in app.answer else 190 + turn}")
    yield "Search", partial(box.press, "Enter")
    app.click(ways.nth(0))
    yield "What if", page.locator("[class*=st-key-votes_field]").get_by_test_id(step_up).first.click
    yield "Undo changes", page.get_by_role("button", name="Undo changes").click
    yield "New row", page.get_by_role("button", name="New row").click
    app.click("Back to the table")
    yield open_tab("Table of votes")
    yield "Next page", page.locator(".st-key-votes_row_page button").last.click
    yield "Row of the table", page.locator(".fx-vote-table button").last.click
    yield open_tab("Map of two features")
    forest_side = app.chart("votes_map").locator(".nsewdrag").last
    yield "Move on the map", partial(forest_side.click, position={"x": 280, "y": 20}, force=True)
    yield open_tab("Tree by tree")
    yield "Tile to its tree", page.locator(".st-key-votes_tiles button").nth(turn).click
    yield "Back to Votes", page.get_by_test_id("stTopNavLink").filter(has_text="Votes").first.click


def time_tours(description: str | None, tours: dict[str, Callable[[App, int], Gestures]]) -> None:
    """Print the median of each gesture. `tours` gives one turn's gestures, by page title."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--table", choices=list(TABLES))
    options = parser.parse_args()
    with chromium() as browser, Server() as server, tab(browser, server) as app:
        for table, (target, allowed) in TABLES.items():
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


if __name__ == "__main__":
    time_tours(__doc__, {"Samples": samples, "Votes": votes})

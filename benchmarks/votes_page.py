"""Click to complete paint for each control of the Samples and Votes pages, with 100 trees.

python -m benchmarks.votes_page [--repeats N] [--table penguins]
"""

from functools import partial

from benchmarks.tours import (
    Gestures,
    open_tab,
    page_link,
    time_tours,
)
from tests.browser.harness import App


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
    yield open_tab(app, "Table of votes")
    yield "Next page", page.locator(".st-key-votes_row_page button").last.click
    yield "Row of the table", page.locator(".fx-vote-table button").last.click
    yield open_tab(app, "Map of two features")
    forest_side = app.chart("votes_map").locator(".nsewdrag").last
    yield "Move on the map", partial(forest_side.click, position={"x": 280, "y": 20}, force=True)
    yield open_tab(app, "Tree by tree")
    yield "Tile to its tree", page.locator(".st-key-votes_tiles button").nth(turn).click
    yield "Back to Votes", page_link(app, "Votes")


if __name__ == "__main__":
    time_tours(__doc__, {"Samples": samples, "Votes": votes})

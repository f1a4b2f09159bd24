"""Click to complete paint for each control of the Trees page, with 100 trees.

python -m benchmarks.trees_page [--repeats N]
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.browser import open_table, tab, timed
from tests.browser.harness import App, Server, chromium

# Table: (column to predict, milliseconds allowed)
TABLES = {"penguins": (None, 300), "diamonds.csv": ("price", 700)}


def gestures(app: App, turn: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """One tour of the page. Each turn opens another tree, so that nothing comes from a cache."""
    page = app.page

    def open_tab(name: str) -> tuple[str, Callable[[], object]]:
        return f"Tab: {name}", page.get_by_role("tab", name=name).click

    def button(name: str) -> tuple[str, Callable[[], object]]:
        return name, page.get_by_role("button", name=name, exact=True).click

    yield open_tab("All trees")
    sort = page.get_by_role("combobox", name="Sort by")
    sort.click()
    order = ("Highest OOB error", "Fewest leaves", "Lowest OOB error", "Most leaves")[turn % 4]
    yield "Sort the gallery", page.get_by_role("option", name=order).click
    yield "Open a thumbnail", page.locator(".fx-gallery button").nth(turn % 12).click
    branch = page.locator(".st-key-trees_diagram .node:not([data-leaf])").nth(1)
    yield "Explain a node", branch.locator("text").first.click
    yield "Another candidate", page.locator(".fx-candidates button:enabled").nth(1).click
    yield "Fold", branch.locator(".fold").click
    yield button("Unfold")
    yield "Path only", page.get_by_text("Path only").click
    yield "Path only", page.get_by_text("Path only").click
    yield "Rows in the node", page.get_by_text("The rows in this node").click
    yield (
        "Next row",
        page.locator(".st-key-selected_row").get_by_test_id("stNumberInputStepUp").click,
    )
    yield open_tab("Grow it")
    yield button("Next split")
    yield open_tab("Prune it")
    yield "Prune a step", partial(app.slider("Leaves kept").press, "ArrowLeft")
    yield open_tab("Read the leaves")
    yield "Pick a leaf", page.locator(".fx-leaves button").nth(1).click
    yield open_tab("Compare two")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with chromium() as browser, Server() as server, tab(browser, server) as app:
        for table, (target, allowed) in TABLES.items():
            if not open_table(app, table, target):
                continue
            app.go_to("Trees")
            times = defaultdict(list)
            for turn in range(repeats):
                for name, gesture in gestures(app, turn):
                    times[name].append(timed(app, gesture)[-1]["ms"])
            for name, each in times.items():
                median = statistics.median(each)
                over = f"   over {allowed} ms" * (median > allowed)
                print(f"{table:14} {name:22} {median:6.0f} ms{over}")


if __name__ == "__main__":
    main()

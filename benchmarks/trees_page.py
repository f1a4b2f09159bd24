"""Click to complete paint for each control of the Trees page, with 100 trees.

python -m benchmarks.trees_page [--repeats N] [--table NAME]
"""

from functools import partial

from benchmarks.tours import (
    Gesture,
    Gestures,
    open_tab,
    time_tours,
)
from tests.browser.harness import App


def gestures(app: App, turn: int) -> Gestures:
    """One tour of the page. Each turn opens another tree, so that nothing comes from a cache."""
    page = app.page

    def button(name: str) -> tuple[str, Gesture]:
        return name, page.get_by_role("button", name=name, exact=True).click

    yield open_tab(app, "All trees")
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
    yield open_tab(app, "Grow it")
    yield button("Next split")
    yield open_tab(app, "Prune it")
    yield "Prune a step", partial(app.slider("Leaves kept").press, "ArrowLeft")
    yield open_tab(app, "Read the leaves")
    yield "Pick a leaf", page.locator(".fx-leaves button").nth(1).click
    yield open_tab(app, "Compare two")


if __name__ == "__main__":
    time_tours(__doc__, {"Trees": gestures})

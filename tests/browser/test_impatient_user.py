"""Whatever a hurried user does, the page finishes, shows no fault and agrees with the saved study.

For more seeds: IMPATIENT_SEEDS="1 2 3" python run.py test tests/browser/test_impatient_user.py
"""

import os

import pytest
from playwright.sync_api import expect

from forest_core.export import load_work
from tests.browser.impatient_user import ImpatientUser, table_of

SEEDS = [int(seed) for seed in os.environ.get("IMPATIENT_SEEDS", "0").split()]
SLIDERS = ("Number of trees", "Features per split", "Sample fraction")
N_ACTIONS = 16


def come_to_rest(app):
    """On a page that shows the study's columns and sliders."""
    app.page.keyboard.press("Escape")
    uploading = app.sidebar.get_by_test_id("stFileChip")  # it goes once the file is taken
    expect(uploading).to_have_count(0, timeout=60_000)
    app.settle()
    assert "ran into a fault" not in app.text
    app.page_link("Data").click()
    expect(app.page.locator(".fx-columns")).to_be_visible(timeout=60_000)
    app.settle().unfold_sliders()


def on_show(app):
    ticks = app.page.locator(".fx-columns input").evaluate_all(
        "boxes => boxes.filter((box) => box.checked).map((box) => box.ariaLabel.slice(4))"
    )
    targets = ("Column to predict", "What to predict")
    return {
        "targets": [app.page.get_by_role("combobox", name=name).input_value() for name in targets],
        "noun": app.page.get_by_role("textbox", name="What one row is").input_value(),
        "columns": set(ticks),
        "sliders": [float(app.slider(name).get_attribute("aria-valuenow")) for name in SLIDERS],
    }


def as_saved(study):
    plan, settings = study.plan, study.settings
    return {
        "targets": [plan.target] * 2,
        "noun": plan.row_noun,
        "columns": {plan.target, *plan.features(study.table)},
        "sliders": [study.n_trees, settings.m(study.dataset), settings.max_samples],
    }


@pytest.mark.parametrize("n_rows", [200, 50_000])
@pytest.mark.parametrize("seed", SEEDS)
def test_an_impatient_user(app, seed, n_rows, tmp_path):
    user = ImpatientUser(app, f"{seed} {n_rows}", table_sizes=[n_rows, 60])
    app.open("/data", trees=4).upload(table_of(n_rows))
    try:
        for _ in range(N_ACTIONS):
            user.act()
        come_to_rest(app)

        # A last decision, which no change of page may overtake.
        n_trees = 3 if on_show(app)["sliders"][0] == 2 else 2
        box = app.page.get_by_label("Type a value: Number of trees")
        box.fill(str(n_trees))
        box.press("Enter")
        user.turn_page()
        user.turn_page()
        come_to_rest(app)
        shown = on_show(app)
        assert shown["sliders"][0] == n_trees

        assert shown == as_saved(load_work(app.download("Save work", tmp_path).read_bytes()))
        app.page.reload()  # which finds the autosaved study
        app.settle().unfold_sliders()
        assert on_show(app) == shown
    finally:
        print(*user.done, sep="\n")

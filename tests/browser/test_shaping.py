"""Shaping a table on the Data page, and what the other pages make of it."""

import numpy as np
import pandas as pd
import pytest


def passengers(n=80):
    rng = np.random.default_rng(0)
    age = rng.integers(1, 70, n)
    columns = {
        "Booking ID": [f"B-{row:03}" for row in range(1, n + 1)],
        "Age": age,
        "Port": rng.choice(["Cobh", "Cherbourg", "Southampton"], n),
        "Children aboard": rng.choice([0, 1, 2, 99], n),
        "Survived": (age + rng.normal(0, 15, n) < 35).astype(int),
    }
    return pd.DataFrame(columns)


@pytest.fixture
def data(app):
    app.open("/data", trees=10).upload("passengers.csv", passengers().to_csv(index=False))
    return app


def start(app, step):
    app.click(app.page.get_by_role("radio", name=step))


def pick(app, label, *options):
    form = app.page.locator(".st-key-step-form")
    for option in options:
        box = form.get_by_role("combobox", name=label).last
        box.click()
        box.fill(option)
        app.click(app.page.get_by_role("option", name=option, exact=True))


def write(app, label, words):
    app.fill(app.main.get_by_role("textbox", name=label), words)


def test_a_filter_is_previewed_kept_and_scores_every_row(data):
    n_older = (passengers()["Age"] >= 40).sum()
    start(data, "Keep or drop rows")
    pick(data, "Column", "Age")
    write(data, "Value", "40")
    assert f"Keeps {n_older} of 80 rows" in data.text and "Your steps" not in data.answer
    data.click("Apply")
    data.page.reload()
    assert f"Your steps keep {n_older} of the rows" in data.settle().answer
    assert "1. Keep the rows where “Age” is at least 40" in data.text

    last = passengers().query("Age >= 40").index[-1] + 1
    data.go_to("Votes")
    data.fill("Row", last)
    assert f"Row {last} (B-{last:03})" in data.answer
    data.go_to("Predict")
    data.upload("new.csv", passengers(9).to_csv(index=False), within=data.main)
    assert "9 new passengers" in data.answer
    data.click("Undo")
    data.click("Undo")
    data.go_to("Data")
    assert "Keep the rows where" not in data.text


def test_a_formula_is_mended_and_a_later_step_holds_it(data):
    start(data, "New column")
    write(data, "Name of the new column", "Party")
    write(data, "Formula", "Children abroad + 1")
    assert "Did you mean [Children aboard]?" in data.text
    assert data.page.get_by_role("button", name="Apply").is_disabled()
    write(data, "Formula", "Children aboard + 1")
    data.click("Apply")
    start(data, "Cut into bands")
    pick(data, "Column", "Party")
    write(data, "Cut at", "2")
    data.click("Apply")
    remove = data.page.get_by_role("button", name="Remove")
    data.click(remove.first)
    assert "Step 1 cannot be removed, because step 2 needs it" in data.text
    data.click(remove.last)
    assert "into 2 bands" not in data.text and "Add the column “Party”" in data.text


def test_the_guess_is_confirmed_and_the_classes_named(data):
    assert "What to predict (a guess)" in data.text
    data.click("Confirm")
    assert "a guess" not in data.text
    data.click(data.page.get_by_role("button", name="Name the classes"))
    box = data.page.get_by_role("textbox", name="Name for 0")
    assert box.input_value() == "Not survived"
    box.fill("Perished")
    data.click("Use these names")
    data.go_to("Votes")
    assert "Perished" in data.text


@pytest.mark.parametrize("width", [390, 820])
def test_names_stay_readable_on_a_narrow_screen(data, width):
    data.page.set_viewport_size({"width": width, "height": 800})
    name = data.page.get_by_role("rowheader", name="Children aboard")
    data.page.wait_for_function("(cell) => cell.offsetHeight < 40", arg=name.element_handle())
    assert data.main.evaluate("(main) => main.scrollWidth <= main.clientWidth")

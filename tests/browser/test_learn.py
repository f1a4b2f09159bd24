import re

import numpy as np
import pytest

from forest_ui.pages.learn import script
from tests.browser.lessons import controls, guesses, is_last

PROJECTOR = (1366, 768)
ODD_NAME = 'R&D "spend" <5\\ ![](http://127.0.0.1/x) {n}'

_PICTURE = """() => {
  const picture = document.querySelector(".st-key-lesson-picture");
  const plots = [...picture.querySelectorAll(".fx-chart")].map((plot) => plot.data);
  return picture.innerText + JSON.stringify(plots) + picture.querySelectorAll("[class*=lit]").length
    + document.querySelector(".lx-result").innerText;
}"""
_OUT_OF_SIGHT = """() => [
  ...document.querySelectorAll(".st-key-lesson-text, .st-key-panel_lesson, .lx-picture"),
].filter((box) => box.getBoundingClientRect().bottom > innerHeight
  || (box.matches(".lx-picture") && box.scrollWidth > box.clientWidth + 2)
).map((box) => box.className)"""


@pytest.fixture
def app(new_app):
    return new_app(size=PROJECTOR)


def press(app, key):
    with app.rerun():
        app.page.keyboard.press(key)


def pick(app, name):
    app.click(app.main.locator("[data-testid=stButtonGroup] button", has_text=name).first)


def jump(app, step, part=1):
    app.click(app.page.locator("[class*=st-key-lesson-step] button").nth(step - 1))
    if part > 1:
        app.click(app.page.locator(".st-key-lesson-heading button").nth(part - 1))


def result(app):
    return app.page.locator(".lx-result").inner_text()


def reveal(app, guess):
    app.click(guesses(app).filter(has_text=guess).first)
    return app.page.locator(".lx-answer").inner_text()


def table(app):
    rows = app.page.locator(".st-key-lesson-picture tr:has(td)").all()
    return [[cell.strip() for cell in row.locator("td").all_inner_texts()] for row in rows]


def work_the_part(app):
    """Every control changes what is shown, the answer is revealed, and it all fits the screen."""
    worked = 0
    for name, gesture in controls(app):
        before = app.page.evaluate(_PICTURE)
        with app.rerun():
            gesture()
        assert app.page.evaluate(_PICTURE) != before, f"{name} did nothing at {app.page.url}"
        worked += 1
    if not worked:  # its picture has its own buttons, which the clicker also works
        before = result(app)
        press(app, "PageDown")
        assert result(app) != before, app.page.url
    assert not app.page.locator(".lx-answer").count()
    assert re.match("✓ Yes|✗ Not quite", reveal(app, ""))
    assert not re.search(r"\b(nan|inf)\b", app.text), app.page.url
    assert app.page.evaluate(_OUT_OF_SIGHT) == [], app.page.url


def test_every_part_works_on_one_projector_screen(app):
    app.open("/learn", present="true", route="full")
    assert not app.sidebar.is_visible()
    for part in script.parts():
        assert f"{part.step}. {part.step_title}" in app.text
        assert re.search(rf"step={part.step}\b", app.page.url)
        assert (f"part={part.number}" in app.page.url) == (part.number > 1)
        work_the_part(app)
        if not is_last(app):
            press(app, "Shift+PageDown")
    assert is_last(app)


def test_every_part_works_with_an_uploaded_regression_table(app):
    rng = np.random.default_rng(0)
    size, age = rng.normal(size=(2, 600)).round(2)
    kinds = rng.choice(["flat", "<b>house</b>", "barn"], 600)
    prices = 100 + 20 * size - 5 * age + 9 * (kinds == "barn") + rng.normal(size=600)
    header = '"{}",age,kind,price\n'.format(ODD_NAME.replace('"', '""'))
    lines = (f"{a},{b},{c},{d:.1f}\n" for a, b, c, d in zip(size, age, kinds, prices, strict=True))
    app.open("/learn", step=2, part=2, route="full").upload("homes.csv", header + "".join(lines))
    app.click(app.page.get_by_text("Use my table"))
    app.click(app.page.get_by_text("Presenter view"))
    assert ODD_NAME in app.text and "Variance" in app.text
    for part in script.parts()[2:]:
        if part.takes_own_table:
            assert "homes.csv: learning from a random 300 of its 600 homes" in app.text
            work_the_part(app)
        else:
            assert "does not use homes.csv" in app.text
        if not is_last(app):
            press(app, "Shift+PageDown")


def test_the_worked_examples_have_their_known_values(app):
    app.open("/learn", step=2, route="full")
    assert "entropy 1, Gini 0.5" in result(app)
    app.set_slider("Blue marbles", 0)
    assert "0 blue and 10 green: entropy 0" in result(app)

    pick(app, "Choose a split")
    assert "from 0.9852" in result(app)
    assert [row[1] for row in table(app)[1:]] == ["0.5216", "0.9852"]
    assert "5 of the 7" in app.text
    assert re.match("✓.*0.2917.*0.1281", reveal(app, "Expert 2"))
    app.choose("Ask about", "SaintsAtHome")
    assert "gain of 0.0202" in result(app)
    pick(app, "Gini")
    assert re.search("from 0.4898.*gain of 0.0136", result(app))
    assert re.search("0.1469.*0.0850", app.text)
    app.choose("Ask about", "OppRk")
    assert table(app)[1][1] == "0.2755"

    jump(app, 3)
    assert "A 0, B 0, C 0.1887" in result(app)
    assert reveal(app, "3").startswith("✓")
    app.set_slider("Splits made", 5)
    assert "8 of 8" in result(app)

    jump(app, 5)
    for m, shares in {3: (60, 30, 10, 0), 2: (40, 30, 20, 10), 4: (80, 20, 0, 0)}.items():
        app.set_slider("Features in a hand", m)
        assert [row[2] for row in table(app)] == [f"{share}.0%" for share in (*shares, 0)]

    jump(app, 6)
    roots = app.page.locator(".lx-tree > li > .lx-node .lx-marbles").all_inner_texts()
    assert ["".join(rows.split()) for rows in roots] == ["2367", "1267", "2357"]
    assert re.match("✓.*24 of the 35.*OppRk ≤ 15 sorts 15", reveal(app, "24"))
    pick(app, "Both tricks")
    app.set_slider("Games per tree", 4)
    assert [row[1] for row in table(app)] == ["43.8%", "31.5%", "8.6%", "8.9%", "4.4%", "2.9%"]
    app.set_slider("Features in a hand", 4)
    assert [row[1] for row in table(app)] == ["49.6%", "33.1%", "6.2%", "6.2%", "2.0%", "2.9%"]

    jump(app, 7)
    app.click("Draw all")
    assert "you would see 66.0%" in result(app)
    assert re.match("✗.*63.2%", reveal(app, "100%"))
    pick(app, "Three trees vote")
    roots = app.page.locator(".lx-tree > li > .lx-node")
    assert [root.split()[0] for root in roots.all_inner_texts()] == ["OppRk", "Opponent", "OppRk"]
    samples = ["".join(rows.split()) for rows in roots.locator(".lx-marbles").all_inner_texts()]
    assert samples == ["1233466", "1123457", "3556677"]
    votes = [[cell.endswith("Win") for cell in row[1:]] for row in table(app)]
    assert votes == [[False, True, False, False], [True] * 4, [True] * 4]

    jump(app, 9)
    app.set_slider("Games judged", 7)
    assert "6 of 7 scored" in result(app)
    jump(app, 10, 2)
    pick(app, "Bears")
    assert re.search("never seen the Bears.*loss", result(app))


def test_a_clicker_works_the_controls_and_reveals_the_answer_before_it_turns_the_page(app):
    app.open("/learn", step="nonsense", part=9)
    app.slider("Guessers").focus()
    press(app, "ArrowRight")
    assert "With 13 guessers" in result(app)
    press(app, "PageDown")
    assert "With 101 guessers" in result(app)
    press(app, "PageUp")
    assert "With 13 guessers" in result(app)
    for _ in range(4):
        assert not app.page.locator(".lx-answer").count()
        press(app, "PageDown")
    assert app.page.locator(".lx-answer").inner_text().startswith("Answer: It is right 98%")
    press(app, "PageDown")
    assert "Find the question that gains most" in app.text

    guesses(app).first.focus()
    app.page.keyboard.press("ArrowRight")
    app.page.keyboard.press("ArrowRight")
    press(app, "Space")
    assert app.page.locator(".lx-answer").inner_text().startswith("✓ Yes. Expert 2")
    app.click("Glossary")
    assert "Bootstrap sample" in app.page.locator(".lx-glossary").inner_text()


def test_no_press_is_dropped_and_the_place_survives_a_reload_on_another_page(app):
    app.open("/learn", route="full")
    with app.rerun():
        for key in ["PageDown"] * 5 + ["Shift+ArrowRight"] * 3:
            app.page.keyboard.press(key)
        app.page.get_by_role("button", name="Next", exact=True).dblclick()
    assert "4. Copies" in app.text
    app.go_to("Samples")
    assert "step=" not in app.page.url
    app.page.reload()
    app.settle().go_to("Learn")
    assert "4. Copies" in app.text and "route=full" in app.page.url


def test_learn_and_tune_caution_against_a_giveaway(app):
    rng = np.random.default_rng(0)
    ill, noise = rng.random(300) < 0.4, rng.normal(size=300).round(2)
    lines = (
        f"{x},{'treated' if y else 'sent home'},{y}\n" for x, y in zip(noise, ill, strict=True)
    )
    app.open("/learn", step=4, trees=10).upload("ward.csv", "weight,care,ill\n" + "".join(lines))
    assert "at face value" not in app.text  # our own example is on show
    app.click(app.page.get_by_text("Use my table"))
    assert "Do not take these figures at face value" in app.text
    app.go_to("Tune")
    assert "Do not take this score at face value" in app.text

"""The main flows without a mouse, and the names that a screen reader speaks."""

from itertools import pairwise


def tab_to(app, target, key="Tab"):
    for _ in range(80):
        app.page.keyboard.press(key)
        if target.evaluate("node => node === document.activeElement"):
            return
    raise AssertionError(f"{key} never reaches {target}")


def press(app, key):
    with app.rerun():
        app.page.keyboard.press(key)


def test_from_a_slider_to_a_vote_to_a_node_by_keyboard(app):
    page = app.open(trees=10).page
    tab_to(app, app.slider("Number of trees"))
    press(app, "ArrowLeft")
    assert "9 trees" in app.answer

    votes = page.get_by_test_id("stTopNavLink").filter(has_text="Votes").first
    tab_to(app, votes)
    assert votes.evaluate("link => getComputedStyle(link).outlineStyle") == "solid"
    press(app, "Enter")
    tab_to(app, page.locator(".st-key-votes_tiles button").first)
    page.keyboard.press("ArrowRight")
    press(app, "Enter")
    assert app.answer.startswith("Tree 2 ")

    tab_to(app, page.get_by_role("treeitem").first)
    page.keyboard.press("ArrowDown")
    press(app, "Enter")
    assert page.get_by_role("treeitem", selected=True).get_attribute("aria-level") == "2"
    headings = page.locator(":is(h1, h2, h3, h4):visible")
    levels = headings.evaluate_all("all => all.map(h => +h.tagName[1])")
    assert levels[0] == 1 and all(below <= above + 1 for above, below in pairwise(levels))


def test_a_field_is_named_as_it_is_shown(app):
    rows = [f"{i % 7},{i % 3},{'ab'[i % 2]}" for i in range(30)]
    app.open("/votes").upload("rooms.csv", "\n".join(["Width (cm),floor_area,target", *rows]))
    for name in ("Width (cm)", "floor_area"):
        tab_to(app, app.page.get_by_role("spinbutton", name=name).first)
        assert app.page.evaluate("document.activeElement.ariaLabel") == name
    press(app, "ArrowUp")
    assert app.page.evaluate("document.activeElement.ariaLabel") == "floor_area (was 0)"

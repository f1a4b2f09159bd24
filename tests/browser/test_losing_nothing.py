"""Hasty clicks, second tabs, damaged files and other people."""

from playwright.sync_api import expect

from forest_core import open_study
from forest_core.lessons.playground.shapes import N_POINTS
from forest_core.tables.shaping import Formula
from tests.browser.harness import App, Server
from tests.browser.test_keeping_work import frauds


def claims(seed=0):
    return frauds(90, seed).to_csv(index=False)


def button(app, name):
    return app.page.get_by_role("button", name=name, exact=True)


def click_twice(app, target):
    """In one place, and slowly enough for the page to have moved in between."""
    target.hover()
    with app.rerun():
        for pause in (300, 0):
            app.page.mouse.down()
            app.page.mouse.up()
            app.page.wait_for_timeout(pause)


def test_a_double_click_forgets_one_of_three_tables_of_one_name_and_it_comes_back(app):
    app.open()
    for seed in range(3):
        app.upload("claims.csv", claims(seed))
    app.set_slider("Number of trees", 7)
    last = app.answer
    app.choose_example("Yours: claims.csv")
    app.choose_example("Yours: claims.csv (3)")
    app.click("Recent work")
    click_twice(app, button(app, "Forget").first)
    expect(button(app, "Forget")).to_have_count(2)
    app.click("Bring back")
    expect(button(app, "Forget")).to_have_count(3)
    app.page.keyboard.press("Escape")
    app.choose_example("Yours: claims.csv (3)")
    assert app.answer == last


def test_a_double_click_removes_one_step(app, tmp_path):
    study = open_study(frauds(90, 0), target="label")
    for name in ("twice", "thrice", "fourfold"):
        study = study.with_step(Formula(name, f"amount * {len(name)}"))
    study.save(tmp_path / "steps.forest")
    app.open("/data").upload(tmp_path / "steps.forest")
    click_twice(app, button(app, "Remove").first)
    expect(button(app, "Remove")).to_have_count(2)


def test_a_tab_says_that_another_has_forgotten_its_table_and_keeps_it_again(app):
    app.open().upload("claims.csv", claims())
    other = App(app.page.context, app.server).open()
    other.click("Recent work")
    other.click("Forget")
    app.page.bring_to_front()
    app.set_slider("Number of trees", 7)
    assert "claims.csv was forgotten in another tab" in app.text
    app.click("Keep it again")
    app.page.reload()
    assert "forgotten" not in app.settle().text and "7 trees" in app.answer
    assert "label" in app.answer


def test_a_cut_state_is_named_and_its_table_opens(new_app):
    with Server() as server:
        app = new_app(server=server).open()
        app.upload("claims.csv", claims())
        before, context = app.answer, app.page.context
        app.page.close()
        server.kill()
        state = next(server.data.rglob("*.forest")).with_name("state.json")
        state.write_bytes(state.read_bytes()[:200])
        again = App(context, server.restart()).open("/", table="own")
        assert "claims.csv could not be used. What was kept of it is damaged." in again.text
        again.click("Start again from its table")
        assert again.answer == before
        again.page.close()


def test_the_playground_saves_the_drawing_and_not_the_table(app, tmp_path):
    app.open("/playground").upload("claims.csv", claims())
    saved = open_study(app.download("Save work", tmp_path))
    assert (saved.file.name, saved.table.frame.shape) == ("Your drawing.csv", (N_POINTS, 3))
    assert saved.settings.max_samples == 0.5


def test_a_download_s_address_serves_only_the_browser_that_made_it(app, new_app):
    # One has a cookie of its own. It comes first, because any run may sweep a download away.
    strangers = new_app().open(), new_app()
    app.open().upload("claims.csv", claims())
    with app.page.expect_download() as started:
        button(app, "Save work").click()
    address = started.value.url
    assert address.startswith(f"{app.server.url}/media/")
    for stranger in strangers:
        for spelling in (address, f"{address.rpartition('.')[0]}.png"):
            assert stranger.page.request.get(spelling).status == 404
    assert app.page.request.get(address).body() == started.value.path().read_bytes()

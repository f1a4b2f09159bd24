"""Presenter view, and the app on a phone."""

from selenium.webdriver import ActionChains, Keys

from forest_ui.pages.learn import script
from forest_ui.widgets.navigation import GROUPS, LEARNING
from tests.browser.tab import open_tab

PROJECTOR, PHONE = (1366, 768), (390, 760)
SLIDERS = ("Number of trees", "Features per split", "Sample fraction")

_IS_ON_TOP = """(part) => {
  const { x, y, width, height } = part.getBoundingClientRect();
  return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""

_CUT_OFF = """() => [...document.querySelectorAll(".lx-picture, [data-testid=stMain]")]
  .some((box) => box.scrollWidth > box.clientWidth + 2)"""


def sliders_in_reach(app):
    return all(app.slider(name).evaluate(_IS_ON_TOP) for name in SLIDERS)


def test_presenter_view_follows_the_user_and_keeps_the_sliders(new_app):
    app = new_app(size=PROJECTOR).open("/learn", step=3, present="true", table="penguins")
    assert "3. One tree" in app.text
    for page in sorted(GROUPS[LEARNING].keys() - {"learn"}):
        app.go_to(page.capitalize())
        assert "present=true" in app.page.url and not app.sidebar.is_visible()
        assert sliders_in_reach(app), page
        app.page.get_by_role("button", name="Fill the screen").first.click()
        box = app.page.locator("[data-filled]").bounding_box()
        assert box["width"] == PROJECTOR[0] and box["height"] > 650 and sliders_in_reach(app), page
        app.page.keyboard.press("Escape")
        assert not app.page.locator("[data-filled]").count()
    app.set_slider("Number of trees", 7)
    assert "trees=7" in app.page.url
    app.go_to("Data")
    assert app.sidebar.is_visible()
    app.go_to("Samples")
    with app.rerun():
        app.page.keyboard.press("Escape")
    assert app.sidebar.is_visible() and "present" not in app.page.url


def test_a_phone_shows_the_sliders_under_the_picture_and_a_swipe_on_a_chart_scrolls(new_app):
    app = new_app(size=PHONE, is_mobile=True, has_touch=True).open("/votes", table="penguins")
    assert sliders_in_reach(app)
    with app.rerun():
        app.slider("Number of trees").tap(position={"x": 1, "y": 10})
    assert "trees=1" in app.page.url

    chart = app.open("/learn", step=2).chart("lesson-chart")
    chart.scroll_into_view_if_needed()
    box, before = chart.bounding_box(), app.main.evaluate("(main) => main.scrollTop")
    touch = app.page.context.new_cdp_session(app.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 3
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        point = {"x": x, "y": y + 15 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    app.page.wait_for_function(
        "(top) => document.querySelector('[data-testid=stMain]').scrollTop < top - 50", arg=before
    )


def test_the_widest_lesson_pictures_fit_a_phone(new_app):
    app = new_app(size=PHONE, is_mobile=True, has_touch=True)
    for part in script.parts():
        if part.function in ("grow", "too_good", "the_root"):
            app.open("/learn", step=part.step, part=part.number)
            while not app.page.locator(".lx-answer").count():
                with app.rerun():
                    app.page.keyboard.press("PageDown")
                assert not app.page.evaluate(_CUT_OFF), part.function


def test_quick_clicker_presses_all_count_in_every_browser(browser_name, server):
    with open_tab(browser_name, server) as tab:
        tab.open("/learn", step=3, present="true")
        with tab.rerun():
            ActionChains(tab.driver).send_keys(Keys.PAGE_DOWN * 10).perform()
        assert "Still right on 7 of 7" in tab.text and "Answer: It predicts a win" in tab.text

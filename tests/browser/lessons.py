"""Gestures on the Learn page, for its tests and its benchmark."""

from functools import partial


def is_last(app):
    return app.page.get_by_role("button", name="Next", exact=True).is_disabled()


def controls(app):
    """Each control of the part on show, as (name, a gesture that changes it)."""
    area = app.page.locator(".st-key-lesson-controls")
    for button in area.locator(
        "[data-testid=stButton] button, [data-testid=stCheckbox] label"
    ).all():
        if button.is_enabled():
            yield button.inner_text(), button.click
    for slider in area.get_by_role("slider").all():
        at_end = slider.get_attribute("aria-valuenow") == slider.get_attribute("aria-valuemax")
        yield slider.get_attribute("aria-label"), partial(slider.press, "Home" if at_end else "End")
    for group in area.get_by_test_id("stButtonGroup").all():
        other = group.locator("button:not([aria-checked=true], [aria-pressed=true])").last
        yield other.inner_text(), other.click
    for box in area.get_by_role("combobox").all()[:1]:
        box.click()
        yield "Ask about", app.page.get_by_role("option").last.click


def guesses(app):
    return app.page.locator(".st-key-lesson-quiz button")

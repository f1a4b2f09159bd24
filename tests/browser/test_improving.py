import re

import numpy as np
import pandas as pd


def additive(n):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((n, 5)).round(3)).add_prefix("x")
    return frame.assign(total=frame.sum(axis=1) + rng.normal(0, 0.1, n)).to_csv(index=False)


def test_improving_is_explored_kept_undone_and_left(app):
    app.open("/tune").upload("sums.csv", additive(400))
    plain = app.answer
    app.click("Improve the forest")
    assert "clearly better" in app.answer and "first forest's miss" in app.text
    improved = app.answer

    app.page.reload()
    assert app.settle().answer == improved
    app.go_to("Trees")
    assert "tree 1 was grown with" in app.text
    assert "Trees set their own" in app.sidebar.inner_text()
    app.go_to("Quality")
    assert re.search(r"off by [\d.]+", improved)[0] in app.answer
    app.click("Back to the plain forest")
    app.go_to("Tune")
    assert app.answer == plain
    app.click("Undo")
    assert app.answer == improved

    app.unfold_sliders()
    app.click("New random draw")
    assert "may do better" in app.answer and "plain forest again" in app.text
    app.click("Undo")
    app.set_slider("Features per split", 2)
    assert "may do better" in app.answer


def test_improving_stops_and_carries_on_across_pages_and_a_reload(app):
    app.open("/tune", trees=5).upload("sums.csv", additive(8000))
    app.click("Improve the forest", working=True)
    app.click("Stop")
    assert "may do better" in app.answer
    app.click("Improve the forest", working=True)
    app.page.reload()
    app.settle(working=True).go_to("Data")
    app.unfold_sliders()
    assert "Improved: 400 trees" in app.sidebar.inner_text()

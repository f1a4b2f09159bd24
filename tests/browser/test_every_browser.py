"""A short pass in Chromium, Firefox and WebKit. Every step also checks styles and errors."""

import re
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

from forest_ui.paths import ASSETS, PAGES
from tests.browser.tab import open_tab
from tests.conftest import SHARED_DATA

SLIDERS = ("Number of trees", "Features per split", "Sample fraction")


def sliders(tab):
    return {name: float(tab.slider(name).get_attribute("aria-valuenow")) for name in SLIDERS}


def n_trees(tab):
    return int(sliders(tab)["Number of trees"])


def test_every_page_draws_and_follows_the_mouse(browser_name, server):
    with open_tab(browser_name, server) as tab:
        tab.open(table="penguins")
        tab.drag(tab.slider("Number of trees"), -20, 60)
        assert n_trees(tab) < 100 and f"{n_trees(tab)} trees" in tab.text
        tab.drag(tab.find(".fx-tree .viewport"), -40, -120, reruns=False)
        assert tab.js("return String(getSelection())") == ""

        paths, linked = {f"/{page.stem}" for page in PAGES.glob("*.py")} - {"/forest"}, set()
        for path in sorted(paths):
            tab.go_to(path)
            assert tab.driver.title.lower().startswith(path[1:]) and len(tab.text) > 100
            links = tab.js("return [...document.querySelectorAll('header a')].map((a) => a.href)")
            linked |= {urlsplit(link).path for link in links}
        assert linked and linked - {"/", "/forest"} <= paths

        before = tab.go_to("/trees").text
        tab.click(tab.find_all("g.node")[1])
        assert tab.text != before


def test_the_panels_follow_a_drag_and_play_tells_its_story(browser_name, server):
    with open_tab(browser_name, server) as tab:
        before = tab.open(table="saints").answer
        tab.drag(tab.slider("Sample fraction"), -20)
        assert tab.answer != before and tab.reload().find("g.node")
        tab.find(".fx-play button", "Play").click()  # which needs no run
        tab.find(".fx-theatre p", "step aside")
        tab.click(tab.find(".fx-play button", "Step"))
        assert "with 2 trees" in tab.answer and "Tree 2 answers" in tab.text


@pytest.fixture
def churn(tmp_path):
    """The published table, or where that is absent a small one like it."""
    if (published := SHARED_DATA / "tables" / "telco_churn.csv").exists():
        return published
    tenure, charges, luck = np.random.default_rng(0).integers(1, 72, (3, 500))
    left = np.where(charges + luck > 2 * tenure, "Yes", "No")
    made = pd.DataFrame({"tenure": tenure, "MonthlyCharges": charges, "Churn": left})
    made.to_csv(tmp_path / "telco_churn.csv", index=False)
    return tmp_path / "telco_churn.csv"


def test_an_upload_outlives_a_reload_and_is_downloaded(browser_name, server, churn):
    with open_tab(browser_name, server) as tab:
        tab.open().upload(churn)
        start = sliders(tab)
        for name in SLIDERS:
            tab.drag(tab.slider(name), 40 if name == "Features per split" else -20)
        moved, answer = sliders(tab), tab.answer
        assert "Churn" in answer and all(moved[name] != start[name] for name in SLIDERS)

        assert tab.reload().answer == answer and sliders(tab) == moved
        tab.drag(tab.slider("Number of trees"), 20)
        assert tab.open().answer != answer and n_trees(tab) > moved["Number of trees"]

        scored = pd.read_csv(tab.go_to("/predict").download("Download CSV"))
        assert scored["tenure"].equals(pd.read_csv(churn)["tenure"])
        assert (scored["Predicted Churn"] == scored["Churn"]).mean() > 0.7
        assert zipfile.is_zipfile(tab.download("Save work"))


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        ("*.js", r"(?m)^(\w[^>\n]*)?\bawait\b"),
        ("*.css", r"@import"),
        ("*.css", r"(?m)^(?!.*-webkit-user-select).*user-select"),
        ("*.css", r"text-decoration: *[\w-]+ +[\w#]"),
    ],
    ids=["top-level await", "@import", "user-select without -webkit-", "text-decoration shorthand"],
)
def test_assets_avoid_what_firefox_or_webkit_gets_wrong(files, pattern):
    texts = {path.name: path.read_text(encoding="utf-8") for path in ASSETS.rglob(files)}
    assert texts and not [name for name, text in texts.items() if re.search(pattern, text)]

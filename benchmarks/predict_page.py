"""The Predict page in Chromium, on adult with 100 trees.

python -m benchmarks.predict_page [--repeats N]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.browser import TABLES, timed
from benchmarks.tours import (
    median_visit,
    page_link,
)
from tests.browser.harness import App

ADULT = TABLES / "adult.data"


def one_visit(app: App, folder: Path) -> dict[str, float]:
    """Seconds for each step of the job, in a tab of its own so that nothing is cached."""
    seconds: dict[str, float] = {}

    @contextmanager
    def step(name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - began

    app.open().upload(ADULT)
    paints = timed(app, page_link(app, "Predict"))
    assert "32,561 training rows" in app.answer
    seconds["Open the page: answer, table and all"] = paints[-1]["ms"] / 1000
    with step("Upload 32,561 new rows, to their answer"):
        app.upload(ADULT, within=app.page.locator(".st-key-new-rows"))
    assert "32,561 new rows" in app.answer
    for button in ("Download CSV", "Download Excel", "Download report", "Save work"):
        with step(button), app.page.expect_download(timeout=120_000) as started:
            app.page.get_by_role("button", name=button).click()
        started.value.save_as(saved := folder / started.value.suggested_filename)
        app.settle()
    with step("Reopen the saved work, to its answer"):
        app.upload(saved)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    if not ADULT.exists():
        parser.exit(message="Skipped, as adult.data is not in ../shared/data/tables\n")
    with tempfile.TemporaryDirectory() as folder:
        times = median_visit(lambda app: one_visit(app, Path(folder)).items(), repeats)
    for name, seconds in times.items():
        print(f"{name:42} {seconds:5.2f} s")


if __name__ == "__main__":
    main()

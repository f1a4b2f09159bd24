"""Click to first answer and to the complete Summary, and to the report, with 100 trees.

python -m benchmarks.summary_page [--repeats N]
"""

import argparse
import sys
import time
from collections.abc import Iterator

from benchmarks.browser import TABLES
from benchmarks.tours import median_visit, pause, time_to_answer
from tests.browser.harness import App

# Milliseconds allowed for the first answer, and for the whole page.
ALLOWED = {"telco_churn.csv": (500, 2000), "adult.data": (5000, 5000)}


def visit(app: App) -> Iterator[tuple[tuple[str, str, float], float]]:
    app.open()
    for table, (for_answer, for_page) in ALLOWED.items():
        app.upload(TABLES / table)
        pause(app)
        button = app.page.get_by_role("button", name="See what it found")
        answer, complete = time_to_answer(app, button.click, "guessing")
        yield (table, "First answer", for_answer), answer
        yield (table, "Whole page", for_page), complete
        began = time.perf_counter()
        with app.page.expect_download():
            app.page.get_by_role("button", name="Download report").click()
        yield (table, "Report", float("inf")), 1000 * (time.perf_counter() - began)
        app.settle().go_to("Forest")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    times = median_visit(visit, parser.parse_args().repeats)
    for (table, name, allowed), ms in times.items():
        print(f"{table:16} {name:13} {ms:6.0f} ms of {allowed}")
    return int(any(ms > allowed for (_, _, allowed), ms in times.items()))


if __name__ == "__main__":
    sys.exit(main())

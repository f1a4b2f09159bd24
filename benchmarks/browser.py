"""How the app feels in Chromium: start-up, key presses, drags and pages.

python -m benchmarks.browser [start cold keys drag pages million] [--repeats N]
"""

import argparse
import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import psutil

from forest_ui.widgets.navigation import QUESTIONS
from run import ROOT
from tests.browser.harness import App, Server, chromium

TABLES = ROOT.parent / "shared" / "data" / "tables"
SLIDERS = ("Number of trees", "Features per split", "Sample fraction")

# Notes when a gesture began, when the frame that follows each finished run was painted (`paints`),
# and each painted frame in which the Forest page's panels differ from the last one's (`pictures`).
STOPWATCH = """
Object.assign(window, { paints: [], pictures: [] });
const since = () => performance.now() - (window.began ?? 0);
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, (event) => {
    window.began = event.timeStamp;
    paints.length = pictures.length = 0;
  }, true);
}
addEventListener("forest:drawn", () => {
  const { dataset } = document.documentElement;
  const painted = () => paints.push({ ms: since() });
  const frame = () => Number(dataset.drawing) ? requestAnimationFrame(frame) : setTimeout(painted);
  requestAnimationFrame(frame);
});
let last, watching;
addEventListener("forest:shown", () => (watching ||= requestAnimationFrame(() => {
  watching = 0;
  const { errors } = document.querySelector("[data-panel=error] .fx-body").data;
  const now = `${errors} ${document.querySelector(".fx-tree .canvas").textContent}`;
  if (now !== last) setTimeout(() => pictures.push({ ms: since(), trees: errors.length }));
  last = now;
})));
"""

# A hand that is at another stop in every frame, as a mouse's events are. Playwright's own mouse
# waits for each move to be handled, which would hold the rate down.
DRAG = """async ([track, stops, seconds]) => {
  const { left, width, top } = track.getBoundingClientRect();
  const mouse = { clientY: top, pointerId: 1, bubbles: true };
  pictures.length = 0;
  const began = performance.now();
  for (let frame = 0; performance.now() - began < 1000 * seconds; frame++) {
    const clientX = left + width * Math.abs(((frame / stops) % 2) - 1);
    track.dispatchEvent(new PointerEvent("pointermove", { ...mouse, clientX }));
    await new Promise(requestAnimationFrame);
  }
  return pictures.map(({ trees }) => trees);
}"""
DRAG_SECONDS = 3


@contextmanager
def tab(browser: Any, server: Server) -> Iterator[App]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_init_script(STOPWATCH)
        yield App(context, server)


def timed(app: App, gesture: Callable[[], object]) -> list[dict[str, Any]]:
    """The paints that follow a key press or click: `.ms` after it."""
    with app.rerun():
        gesture()
    return app.page.evaluate("paints")


def open_table(app: App, table: str, target: str | None = None) -> bool:
    if not table.endswith(".csv"):
        app.open(table=table)
    elif (TABLES / table).exists():
        app.open().upload(TABLES / table)
    else:
        print(f"{table}: skipped, as it is not in ../shared/data/tables")
        return False
    if target and f"Predicting {target} " not in app.answer:
        app.choose("Column to predict", target)
    return True


def report_presses(app: App, table: str, slider: str, repeats: int) -> None:
    """Each press goes to a new value, so that nothing comes from a cache."""
    key = "ArrowRight" if slider == "Number of trees" else "ArrowLeft"
    firsts, lasts = [], []
    for _ in range(repeats):
        timed(app, lambda: app.slider(slider).press(key))
        times = [picture["ms"] for picture in app.page.evaluate("pictures")]
        firsts, lasts = firsts + times[:1], lasts + times[-1:]
    first, whole = statistics.median(firsts), statistics.median(lasts)
    print(f"{table:16} {slider:16} first picture {first:6.0f} ms   complete {whole:6.0f} ms")


def start(browser: Any, repeats: int, env: dict[str, str] | None = None) -> None:
    seconds = []
    for _ in range(min(repeats, 3)):
        began = time.perf_counter()
        with Server(env=env) as server, tab(browser, server) as app:
            app.page.goto(server.url)
            app.page.wait_for_function("pictures.length", timeout=120_000)
            seconds.append(time.perf_counter() - began)
    kernels = "compiled" if env else "cached"
    print(f"Command to first picture, kernels {kernels}: {statistics.median(seconds):.1f} s")


def cold(browser: Any, _: int) -> None:
    with tempfile.TemporaryDirectory() as empty:
        start(browser, 1, {"NUMBA_CACHE_DIR": empty})


def keys(app: App, repeats: int) -> None:
    tables = {"saints": None, "penguins": None, "diabetes": None}
    for table, target in (tables | {"telco_churn.csv": "Churn", "diamonds.csv": "price"}).items():
        if open_table(app, table, target):
            for slider in ("Sample fraction", "Number of trees"):
                report_presses(app, table, slider, repeats)


def drag(app: App, _: int) -> None:
    """Every drag has a seed of its own. A sweep back finds up to eight forests in the cache."""
    thousand = "1000 rows.csv"
    for table in ("saints", "penguins", "diabetes", thousand, "telco_churn.csv"):
        if table == thousand:
            app.open().upload(table, noisy_csv(1000))
        elif not open_table(app, table, "Churn" if table.endswith(".csv") else None):
            continue
        app.page.wait_for_function(
            "'Plotly' in window"
        )  # it loads once, when the user first pauses
        for name in SLIDERS:
            app.click("New random draw")
            report_drag(app, table, name)


def report_drag(app: App, table: str, name: str) -> None:
    slider, mouse, server = app.slider(name), app.page.mouse, psutil.Process(app.server.process.pid)
    before, box = slider.get_attribute("aria-valuenow"), slider.bounding_box()
    stops = min(20, int(slider.get_attribute("aria-valuemax")) - 1) or 19
    devtools = app.page.context.new_cdp_session(app.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu() -> np.ndarray:
        metrics = {
            m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]
        }
        return 1000 * np.array([sum(server.cpu_times()[:2]), metrics["TaskDuration"]])

    used = cpu()
    mouse.move(box["x"] + box["width"] - 1, box["y"] + 10)
    mouse.down()
    trees = app.page.evaluate(DRAG, [slider.element_handle(), stops, DRAG_SECONDS])
    in_python, in_page = (cpu() - used) / len(trees)
    mouse.up()
    app.settle().set_slider(name, before)
    print(
        f"{table:16} {name:19} {len(trees) / DRAG_SECONDS:5.1f} updates a second, typically of "
        f"{statistics.median(trees):4.0f} trees; CPU each: Python {in_python:4.1f} ms, "
        f"page {in_page:4.1f} ms"
    )


def pages(app: App, _: int) -> None:
    received: list[int] = []
    app.page.on("websocket", lambda s: s.on("framereceived", lambda f: received.append(len(f))))
    for table, target in {
        "penguins": None,
        "telco_churn.csv": "Churn",
        "diamonds.csv": "price",
    }.items():
        if not open_table(app, table, target):
            continue
        for page in [*QUESTIONS][::-1]:
            link = app.page_link(page.capitalize())
            received.clear()
            paints = timed(app, link.click)
            print(
                f"{table:16} {page:8} first paint {paints[0]['ms']:6.0f} ms   "
                f"complete {paints[-1]['ms']:6.0f} ms   {sum(received) / 1e3:6.0f} kB in all"
            )


def noisy_csv(n_rows: int, n_columns: int = 20) -> bytes:
    """Continuous columns and two overlapping classes."""
    rng, file = np.random.default_rng(0), io.BytesIO()
    X = rng.normal(size=(n_rows, n_columns))
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows) > 0
    header = ",".join([*(f"x{j}" for j in range(n_columns)), "y"])
    np.savetxt(file, np.column_stack([X, y]), "%.5g", ",", header=header, comments="")
    return file.getvalue()


def million(app: App, _: int) -> None:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(noisy_csv(1_000_000))
        file.flush()
        app.open(trees=3).upload(file.name)
    report_presses(app, "a million rows", "Sample fraction", 2)
    app.set_slider("Sample fraction", 1)
    app.set_slider("Number of trees", 100, working=True)
    process, peak, began = psutil.Process(app.server.process.pid), 0, time.perf_counter()
    while app.page.evaluate("document.documentElement.dataset.busy") == "true":
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.1)
    print(f"100 trees in {time.perf_counter() - began:.0f} s, at most {peak / 1e9:.2f} GB")


def main() -> None:
    with_own_server = {"start": start, "cold": cold}
    in_a_tab = {"keys": keys, "drag": drag, "pages": pages, "million": million}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "keys", "drag", "pages"])
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    with chromium() as browser:
        for part in options.parts:
            if part in with_own_server:
                with_own_server[part](browser, options.repeats)  # type: ignore[operator]
                continue
            with Server() as server, tab(browser, server) as app:
                in_a_tab[part](app, options.repeats)


if __name__ == "__main__":
    main()

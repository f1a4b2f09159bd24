"""Pictures a second on the Playground, under the brush and the sliders. The goal is 20.

python -m benchmarks.brush
"""

import math
import time

import psutil

from tests.browser.harness import App, Server, chromium

SECONDS = 3
# Counts the frames in which an answer from Python, other than the last, was drawn.
WATCH = """() => {
  const board = document.querySelector(".fx-playground").board;
  let last;
  const tick = () => {
    window.pictures += board.scene !== last;
    last = board.scene;
    requestAnimationFrame(tick);
  };
  tick();
}"""


def cpu_seconds(app):
    """Used so far by the server, and by everything else that was started here: the browser."""
    used = {each.pid: sum(each.cpu_times()[:2]) for each in psutil.Process().children(True)}
    server = used.pop(app.server.process.pid)
    return server, sum(used.values())


def rate(app, target, place):
    """Drag over `target`. `place(seconds)` is from 0 to 1 across and down."""
    box, mouse = target.bounding_box(), app.page.mouse

    def move(seconds):
        x, y = place(seconds)
        mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    with app.rerun():
        move(0)
        mouse.down()
        app.page.evaluate("window.pictures = 0")
        before, start = cpu_seconds(app), time.perf_counter()
        while (seconds := time.perf_counter() - start) < SECONDS:
            move(seconds)
        pictures = app.page.evaluate("window.pictures")
        server, browser = (
            1000 * (now - then) / pictures
            for now, then in zip(cpu_seconds(app), before, strict=True)
        )
        mouse.up()
    cost = f"{server:.0f} ms of the server's CPU and {browser:.0f} of the browser's"
    return f"{pictures / seconds:.0f} a second, each {cost}"


def circling(seconds):
    return 0.5 + 0.4 * math.cos(5 * seconds), 0.5 + 0.4 * math.sin(5 * seconds)


def sweeping(seconds):
    return 0.02 + 0.96 * abs(seconds * 3 % 2 - 1), 0.5


def main():
    with Server() as server, chromium() as browser:
        app = App(browser.new_context(viewport={"width": 1366, "height": 768}), server)
        app.open("/playground", table="penguins").page.evaluate(WATCH)
        plane = app.page.locator(".fx-of-forest canvas")
        for start, n_trees in (
            ("Curve", 100),
            ("Your table", 100),
            ("Moons", 1000),
            ("Moons", 100),
        ):
            app.set_slider("Number of trees", n_trees)
            app.click(start)
            print(f"Brush, {start}, {n_trees} trees: {rate(app, plane, circling)}")
        app.click("Moons")
        for name in ("Noise", "Sample fraction", "Number of trees"):
            print(f"{name}: {rate(app, app.slider(name), sweeping)}")


if __name__ == "__main__":
    main()

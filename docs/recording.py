"""Records a drag and Play for the top of the README: `python -m docs.recording`.

Each frame is taken with the page at rest, so the recording does not depend on the machine's speed.
"""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from docs.screenshots import IMAGES
from tests.browser.harness import App, Server, chromium

WINDOW = {"width": 1366, "height": 768}
SIZE = (1024, 576)
MOST_BYTES = 1_500_000
FRAME_MS = 80
STORY_SECONDS_A_FRAME = 0.17

Frames = Iterator[tuple[Image.Image, int]]  # and how long each shows, in milliseconds

# Play's clock then moves on only when `advance` is called.
BY_HAND = """() => {
  const { clock } = document.querySelector(".fx-board").board.playback;
  clock.spend = async (seconds, onFrame = () => {}) => {
    for (let spent = 0; spent < seconds; onFrame(Math.min(spent / seconds, 1))) {
      spent += await new Promise((resolve) => (window.advance = resolve));
    }
    return true;
  };
}"""
POINTER = """() => {
  const ring = document.createElement("div");
  ring.style = `position: fixed; z-index: 9999999; width: 30px; height: 30px; margin: -15px;
    left: -50px; border-radius: 50%; background: #0003; pointer-events: none`;
  document.body.append(ring);
  addEventListener("pointermove", ({ x, y }) =>
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` }));
}"""


def shot(app: App, milliseconds: int = FRAME_MS) -> tuple[Image.Image, int]:
    app.page.wait_for_function("!Number(document.documentElement.dataset.drawing)")
    picture = Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")
    return picture.resize(SIZE, Image.Resampling.LANCZOS), milliseconds


def drag(app: App, name: str, shares: list[float]) -> Frames:
    box, mouse = app.slider(name).bounding_box(), app.page.mouse
    for step, share in enumerate(shares):
        mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if step == 0:
            mouse.down()
        yield shot(app, FRAME_MS if step else 700)
    mouse.up()
    app.settle()


def play(app: App) -> Frames:
    page = app.page
    page.evaluate(BY_HAND)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("'advance' in window")
    while "Tree 2" not in page.locator(".fx-theatre p").inner_text():
        yield shot(app)
        page.evaluate(f"advance({STORY_SECONDS_A_FRAME})")
    page.get_by_role("button", name="Skip").click()
    while page.get_by_role("button", name="Pause").count():
        yield shot(app, 120)
        for _ in range(1 + int(app.slider("Number of trees").get_attribute("aria-valuenow")) // 3):
            page.evaluate("advance(10)")
    yield shot(app.settle(), 1500)


def main() -> None:
    with Server() as server, chromium() as browser:
        app = App(browser.new_context(viewport=WINDOW, color_scheme="light"), server)
        app.open(table="penguins").page.evaluate(POINTER)
        fewer, smaller = np.linspace(2 / 3, 0.1, 7).tolist(), np.linspace(0.99, 0.05, 5).tolist()
        frames = list(drag(app, "Number of trees", fewer + fewer[-2::-1]))
        frames += drag(app, "Sample fraction", smaller + smaller[-2::-1])
        frames += play(app)
    pictures, durations = zip(*frames, strict=True)
    # With one palette for all, whatever holds still is stored once.
    sample = Image.fromarray(np.vstack([np.asarray(picture) for picture in pictures[::20]]))
    palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    path = IMAGES / "forest.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    size = path.stat().st_size
    print(f"{path.name}: {len(frames)} frames, {sum(durations) / 1000:.0f} s, {size / 1e6:.2f} MB")
    if size > MOST_BYTES:
        raise SystemExit("That is too large for the top of the README.")


if __name__ == "__main__":
    main()

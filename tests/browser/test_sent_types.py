"""What the app really sends to its components fits assets/types/, which tsc holds them to."""

import json
import re
import shutil
import subprocess

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from forest_ui.paths import ASSETS, PAGES
from run import ROOT
from tests.needs import lacking

TYPES = ASSETS / "types"
DECLARED = set(re.findall(r'^  "(\S+\.js)":', (TYPES / "python.d.ts").read_text(), re.MULTILINE))


class Overheard:
    """Each distinct value that reaches a tab, with the type that it should have."""

    def __init__(self, page):
        self.values, self.modules = set(), set()
        page.on("websocket", lambda socket: socket.on("framereceived", self._take_frame))
        page.on("requestfinished", self._take_answer)

    def _take_frame(self, frame):
        component = ForwardMsg.FromString(frame).delta.new_element.bidi_component
        if found := re.search(r'load\("(\S+\.js)"', component.js_content):
            self.modules.add(found[1])
            self.values.add((f'Sent["{found[1]}"]', component.bytes.decode()))

    def _take_answer(self, request):
        if "/direct/" in request.url and (response := request.response()).status == 200:
            self.values.add((f'Answered["{request.url.rpartition("/")[2]}"]', response.text()))


def test_every_component_in_use_has_a_type():
    sources = [*PAGES.glob("*.py"), *(ROOT / "forest_ui").rglob("*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    assert set(re.findall(r'component\(\s*"(\S+\.js)"', code)) == DECLARED


def test_what_is_sent_has_the_declared_types(app, tmp_path):
    if not (tsc := shutil.which("tsc", path=ROOT / "node_modules" / ".bin")):
        lacking("tsc is not installed; `python run.py lint` installs it")
    heard = Overheard(app.page)
    app.open(trees=5)
    app.slider("Number of trees").hover()
    with app.page.expect_response("**/direct/forest-story"):
        app.page.get_by_role("button", name="Play").click()
    app.page.get_by_role("button", name="Pause").click()
    for title in ("Playground", "Learn", "Samples", "Trees", "Votes", "Data", "Summary"):
        app.go_to(title)
    app.download("Download report", tmp_path)
    amounts = "".join(f"2024-01-{day:02},{day % 4},{day * 1.5}\n" for day in range(1, 29))
    app.upload("amounts.csv", f"day,size,amount\n{amounts}")
    for title in ("Forest", "Votes"):
        app.go_to(title)

    assert len(heard.modules) > 2 * len(DECLARED) / 3, DECLARED - heard.modules
    lines = [f"({value}) satisfies {kind};" for kind, value in sorted(heard.values)]
    (tmp_path / "sent.ts").write_text("\n".join(lines), encoding="utf-8")
    options = {"strict": True, "noEmit": True, "types": []}
    project = {"compilerOptions": options, "files": ["sent.ts", *map(str, TYPES.iterdir())]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(project))
    checked = subprocess.run([tsc], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert checked.returncode == 0, checked.stdout

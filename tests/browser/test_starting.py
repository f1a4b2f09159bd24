import shutil
import sys
import time

from forest_ui.session.given_file import GivenFile, issue_ticket
from tests.browser.harness import Server


def test_a_dropped_file_opens_in_one_browser_whatever_the_users_streamlit_settings(
    new_app, tmp_path, monkeypatch
):
    (tmp_path / ".streamlit").mkdir()
    settings = '[server]\nbaseUrlPath = "mine"\n[client]\nshowSidebarNavigation = false'
    (tmp_path / ".streamlit" / "config.toml").write_text(settings)
    rows = "".join(f"{i % 17},{i % 3},{i % 17 > 8}\n" for i in range(60))
    (file := tmp_path / "dropped.csv").write_text(f"size,region,late\n{rows}")
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    with Server(env=home | {"STREAMLIT_SERVER_BASE_URL_PATH": "other"}) as server:
        monkeypatch.setenv("FOREST_EXPLORER_DATA", str(server.data))
        address = issue_ticket(GivenFile(str(file), "region"))
        app = new_app(server=server).open(address)
        assert "region" in app.answer and "open=" not in app.page.url
        app.go_to("Trees")
        app.page.reload()
        assert "dropped.csv" in app.settle().page.content()

        stranger = new_app(server=server).open(address)
        assert "dropped.csv" not in stranger.page.content()
        for each in (app, stranger):
            each.page.close()


def test_a_broken_temp_folder_stops_only_excel_and_only_until_it_is_mended(new_app, tmp_path):
    (temp := tmp_path / "temp").mkdir()
    fixed = f"import tempfile, runpy; tempfile.tempdir = {str(temp)!r}; "
    launcher = "runpy.run_module('forest_ui.shell.launcher', run_name='__main__')"
    rows = "".join(f"{i % 17},{'x' * 20_000}{i},{i % 17 > 8}\n" for i in range(60))
    with Server(command=(sys.executable, "-c", fixed + launcher)) as server:
        app = new_app(server=server).open("/predict", trees=5)
        shutil.rmtree(temp)
        app.upload("over a megabyte.csv", f"size,remark,late\n{rows}")
        app.click(app.page.get_by_role("button", name="Download Excel"))
        assert "the disk may be full" in app.text

        with app.page.expect_download() as started:
            app.page.get_by_role("button", name="Save work").click()
        sent = app.page.request.get(started.value.url, headers={"Accept-Encoding": "gzip"})
        assert sent.body().startswith(b"PK") and "content-encoding" not in sent.headers

        temp.mkdir()
        assert app.settle().download("Download Excel", tmp_path).read_bytes().startswith(b"PK")
        app.page.close()


def test_the_last_visitors_table_is_freed_after_they_leave(new_app, tmp_path):
    watch = f"""
import pathlib, weakref
from forest_ui.session.workspace import Workspace
from forest_ui.shell.launcher import main
start, freed = Workspace.__init__, pathlib.Path({str(tmp_path / "freed")!r})
Workspace.__init__ = lambda self, *all: (start(self, *all), weakref.finalize(self, freed.touch))[0]
main()"""
    soon = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2"}
    with Server(command=(sys.executable, "-c", watch), env=soon) as server:
        new_app(server=server).open(trees=5).page.close()
        deadline = time.monotonic() + 60
        while not (tmp_path / "freed").exists():
            assert time.monotonic() < deadline
            time.sleep(0.2)

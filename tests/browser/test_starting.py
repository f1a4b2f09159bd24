from forest_ui.shell.given_file import GivenFile, issue_ticket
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

import os
import socket
import stat
import threading

import pytest

from forest_core.tables import limits
from forest_ui.session import given_file
from forest_ui.session.given_file import GivenFile, issue_ticket, redeem_ticket
from forest_ui.session.stores import MemoryStore
from forest_ui.shell import instance, launcher
from forest_ui.shell.instance import own_instance
from tests.browser.harness import free_port
from tests.session.helpers import visit


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("FOREST_EXPLORER_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(instance, "FIRST_PORT", free_port())
    return tmp_path / "data"


def listen(port):
    return socket.create_server((instance.HOST, port))


def query_of(address):
    return dict([address.partition("?")[2].split("=")])


def test_a_busy_port_is_passed_by_and_the_next_start_keeps_the_new_one():
    with listen(instance.FIRST_PORT), own_instance() as first:
        assert first.port > instance.FIRST_PORT and not first.is_running
    with own_instance() as second:
        assert second == first


def test_a_second_start_waits_for_the_first_to_listen_and_joins_it():
    joined = []

    def start_again():
        with own_instance() as second:
            joined.append(second)

    with own_instance() as first:
        (waiting := threading.Thread(target=start_again)).start()
        waiting.join(0.3)
        assert not joined
        with listen(first.port):
            waiting.join(30)
    assert joined == [(first.port, True)]


@pytest.mark.parametrize("text", ["", "nonsense", "99999", "-1"])
def test_a_damaged_record_of_the_port_is_ignored(data, text):
    (data / "running").mkdir(parents=True)
    (data / "running" / "port").write_text(text)
    with own_instance() as started:
        assert started == (instance.FIRST_PORT, False)


def test_the_app_starts_without_a_data_folder(data):
    data.write_text("a file is in the way")
    with own_instance() as started:
        assert started == (None, False)


def test_a_file_dropped_on_a_running_app_opens_once(tmp_path, monkeypatch, data):
    (file := tmp_path / "R&D été.csv").write_text("a,b")
    opened = []
    monkeypatch.setattr(launcher.webbrowser, "open", opened.append)
    with own_instance() as first, listen(first.port):
        launcher.main([str(file), "--target", "b"])
    (address,) = opened
    assert address.startswith(f"http://127.0.0.1:{first.port}/?") and "csv" not in address
    assert os.name == "nt" or stat.S_IMODE((data / "tickets").stat().st_mode) == 0o700
    assert redeem_ticket(query_of(address)) == (str(file.resolve()), "b")
    assert redeem_ticket(query_of(address)) is None
    assert given_file.offered_to_everyone() is None


def test_only_a_fresh_ticket_names_a_file(tmp_path, data):
    stale = query_of(issue_ticket(GivenFile("old.csv", None)))
    os.utime(data / "tickets" / stale["open"], (0, 0))
    (outside := tmp_path / "outside").write_text('["private.csv", null]')
    for name in (stale["open"], "0" * 32, str(outside), "../../outside", ""):
        assert redeem_ticket({"open": name}) is None
    assert outside.exists()


@pytest.mark.parametrize(("name", "cause"), [("film.mp4", "limit"), ("gone.csv", "No such file")])
def test_a_dropped_file_that_cannot_be_used_is_refused_unread(tmp_path, name, cause):
    with (tmp_path / "film.mp4").open("wb") as film:
        film.truncate(limits.MAX_BYTES + 1)
    query = query_of(issue_ticket(GivenFile(str(tmp_path / name), None)))
    message = visit(MemoryStore(10**6), query).changes.refusal.message
    assert message.startswith(f"{name} cannot be opened") and (cause in message or os.name == "nt")

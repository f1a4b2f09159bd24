import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest
from streamlit import net_util

from forest_ui.shell import launcher, server


def flags(*arguments):
    return launcher.streamlit_arguments(launcher.parse_arguments(arguments))


def test_by_default_only_this_computer_is_served():
    assert "--server.address=127.0.0.1" in flags()
    assert launcher.own_names("127.0.0.1") == ["127.0.0.1", "localhost"]


def test_a_class_may_use_the_computers_name_but_not_any_name():
    given = flags("--host", "0.0.0.0", "--port", "9000")
    assert f"--server.allowedHosts={socket.gethostname()}" in given
    assert "--server.port=9000" in given and "*" not in "".join(given)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "no readable file"),
        (["--target", "y"], "give a FILE"),
        (["--port", "0"], "65535"),
    ],
)
def test_bad_arguments_get_a_sentence(arguments, cause, capsys):
    with pytest.raises(SystemExit):
        launcher.parse_arguments(arguments)
    assert cause in capsys.readouterr().err


def test_starting_opens_the_browser_and_looks_up_no_public_address(monkeypatch):
    opened = Queue()
    options = {"server.address": "127.0.0.1", "server.port": 8600, "server.headless": False}
    monkeypatch.setattr(server.st, "get_option", options.get)
    monkeypatch.setattr(server.webbrowser, "open", opened.put)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "looked up")
    monkeypatch.setattr(server, "_warm_up", lambda: None)
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)

    async def start():
        async with server.lifespan(None):
            return net_util.get_external_ip()

    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, start()).result() is None
    assert opened.get(timeout=10) == "http://127.0.0.1:8600"

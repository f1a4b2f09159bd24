"""The `forest-explorer` command."""

from __future__ import annotations

import argparse
import os
import socket
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import psutil

from forest_ui.paths import SITE
from forest_ui.session.given_file import GivenFile, issue_ticket, offer_to_everyone
from forest_ui.shell.instance import HOST, own_instance

FIRST_QUERY = "FOREST_EXPLORER_QUERY"  # for the address that the server opens once it listens

_LOOPBACK = (HOST, "localhost")
_EVERY_INTERFACE = ("0.0.0.0", "::")


def parse_arguments(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="forest-explorer", description="Watch a random forest at work on your own table."
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table or a saved work to open")
    add("--target", metavar="COLUMN", help="the column of FILE to predict")
    add("--port", type=int, metavar="N", help="default: as last time, or a free one from 8501")
    add("--host", default=HOST, metavar="ADDRESS", help="default: this computer only")
    add("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)
    if options.file and not (options.file.is_file() and os.access(options.file, os.R_OK)):
        parser.error(f"there is no readable file at {options.file}")
    if options.target and not options.file:
        parser.error("--target names a column of FILE, so give a FILE too")
    if options.port is not None and not 1 <= options.port <= 65535:
        parser.error("--port must be from 1 to 65535")
    return options


def addresses(host: str) -> list[str]:
    """Where a server that listens on `host` can be reached, this computer's own way first."""
    if host not in _EVERY_INTERFACE:
        return [host]
    interfaces = psutil.net_if_addrs().values()
    found = [one.address for each in interfaces for one in each if one.family == socket.AF_INET]
    return list(dict.fromkeys([HOST, *found]))


def own_names(host: str) -> list[str]:
    """The names that browsers may use for this server. Any other could be DNS rebinding."""
    name = socket.gethostname()
    known_as = [] if host in _LOOPBACK else [name, f"{name}.local"]
    return list(dict.fromkeys([*_LOOPBACK, *addresses(host), *known_as]))


def streamlit_arguments(options: argparse.Namespace) -> list[str]:
    flags = [f"--server.address={options.host}", f"--server.headless={options.no_browser}"]
    flags += [f"--server.allowedHosts={name}" for name in own_names(options.host)]
    flags.append("--server.baseUrlPath=")  # whatever the user's environment says
    if options.port:
        flags.append(f"--server.port={options.port}")
    return ["run", str(SITE / "app.py"), *flags]


def _offer(options: argparse.Namespace, to_one_tab: bool) -> str:
    """Arrange for FILE to open. Returns what to add to the address."""
    if options.file:
        file = GivenFile(str(options.file.resolve()), options.target)
        if to_one_tab:
            return issue_ticket(file)
        offer_to_everyone(file)
    return ""


def _join(options: argparse.Namespace) -> None:
    address = f"http://{options.host}:{options.port}"
    query = _offer(options, to_one_tab=True)
    print(f"Forest Explorer is already running, at {address}{query}", flush=True)
    if not options.no_browser:
        webbrowser.open(address + query)


def _serve(options: argparse.Namespace, is_private: bool = False) -> None:
    os.environ[FIRST_QUERY] = _offer(options, to_one_tab=is_private and not options.no_browser)
    if options.host not in _LOOPBACK:
        shared = f", and sees {options.file.name}" if options.file else ""
        print(f"Anyone who can reach this computer can use the app{shared}.", file=sys.stderr)

    from streamlit.web.cli import main as streamlit

    streamlit(streamlit_arguments(options), prog_name="streamlit")


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_arguments(arguments)
    if options.port or options.host != HOST:
        return _serve(options)
    with own_instance() as instance:
        options.port = instance.port
        try:
            if instance.is_running:
                _join(options)
            else:
                _serve(options, is_private=instance.port is not None)
        except OSError as error:
            sys.exit(f"Forest Explorer could not start: {error}")


if __name__ == "__main__":
    main()

"""How a file that was dropped on the icon, or named on the command line, reaches a tab.

The launcher leaves its path on a ticket in the user's private folder, and opens the browser with
the ticket's random name. No request can name a path, so no web page or other user can make the
server read a file.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from forest_ui.paths import private_folder

TICKET_PARAMETER = "open"

_VARIABLE = "FOREST_EXPLORER_GIVEN"
_TICKET = re.compile("[0-9a-f]{32}")
_TICKET_SECONDS = 3600


class GivenFile(NamedTuple):
    path: str
    target: str | None


def offer_to_everyone(file: GivenFile) -> None:
    """Open it in every new tab of the server that this process is about to start."""
    os.environ[_VARIABLE] = json.dumps(file)


def offered_to_everyone() -> GivenFile | None:
    return GivenFile(*json.loads(text)) if (text := os.environ.get(_VARIABLE)) else None


def issue_ticket(file: GivenFile) -> str:
    """The query that opens it, once."""
    name = secrets.token_hex(16)
    (_tickets() / name).write_text(json.dumps(file))
    return f"/?{TICKET_PARAMETER}={name}"


def redeem_ticket(query: Mapping[str, str]) -> GivenFile | None:
    if _TICKET.fullmatch(name := query.get(TICKET_PARAMETER, "")):
        with suppress(OSError):
            ticket = _tickets() / name
            text = ticket.read_text()
            ticket.unlink()  # fails for the second of two tabs that race
            return GivenFile(*json.loads(text))
    return None


def _tickets() -> Path:
    folder = private_folder("tickets")
    for ticket in folder.iterdir():
        with suppress(FileNotFoundError):
            if ticket.stat().st_mtime < time.time() - _TICKET_SECONDS:
                ticket.unlink()
    return folder

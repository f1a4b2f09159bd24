"""Where the app's files are, in a checkout or in an installed wheel, and where the user's are."""

import os
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent

SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
PAGES = SITE / "pages"
UPCOMING_GAMES = ASSETS / "examples" / "saints_upcoming.csv"


def data_folder() -> Path:
    given = os.environ.get("FOREST_EXPLORER_DATA")
    return Path(given) if given else user_data_path("Forest Explorer", appauthor=False)


def private_folder(name: str) -> Path:
    """A part of the data folder, made if need be, that only this user can enter."""
    for folder in (data_folder(), data_folder() / name):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def plotly_script() -> bytes:
    """Plotly's own copy, so that neither the app nor a report needs a network."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()

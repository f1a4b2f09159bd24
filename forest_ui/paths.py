"""Where the app's files are, in a checkout or in an installed wheel."""

from importlib.resources import files
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
PAGES = SITE / "pages"
UPCOMING_GAMES = ASSETS / "examples" / "saints_upcoming.csv"


def plotly_script() -> bytes:
    """Plotly's own copy, so that neither the app nor a report needs a network."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()

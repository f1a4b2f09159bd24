"""Numbers in words people read, and users' text made harmless. Needs no Streamlit."""

import html
import math
import re
from typing import Any

import pandas as pd

from forest_core.tables.words import count as count
from forest_core.tables.words import label_of

# Words with single joints, such as bill_length_mm, hold nothing that Markdown acts on.
_PLAIN = re.compile(r"[^\W_]+(?:[ _-][^\W_]+)*")


def md(text: object) -> str:
    """Users' text for anywhere Streamlit reads Markdown: labels, alerts, captions, help.

    Backslashes do not stop autolinks, so all but plain words go in a code span with a long
    enough fence.
    """
    line = " ".join(str(text).split()) or " "
    if _PLAIN.fullmatch(line):
        return line
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def plotly_text(text: object) -> str:
    """Users' text for a Plotly label, which would otherwise render tags and templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shorten(text: str, length: int = 30) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def plotly_label(name: str, length: int = 30) -> str:
    return plotly_text(shorten(name, length))


def cell(value: Any, length: int = 100) -> str:
    """A cell of a table as short text, which is empty for a blank."""
    return "" if pd.isna(value) else shorten(label_of(value), length)


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits, but every whole one: 0.0123, 4.57, 12,346."""
    if not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -6 <= magnitude < 15:
        return f"{value:.{digits}g}"
    shown = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return shown.rstrip("0").rstrip(".") if "." in shown else shown


def percent(share: float, decimals: int = 0) -> str:
    """A share of 1 as a percentage that is never rounded to none or all when it is neither."""
    if not math.isfinite(share):
        return "–"
    while decimals < 6 and 0 < share < 1 and round(share * 100, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals}%}"


def all_trees(n_trees: int) -> str:
    return "The one tree" if n_trees == 1 else f"All {n_trees:,} trees"


def size(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:,.0f} MB"

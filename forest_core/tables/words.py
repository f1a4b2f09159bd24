"""Counts, lists and names as they appear in messages."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np

from forest_core.tables.names import shorten

NO_FIGURE = "–"
_LONGEST_QUOTE = 50


def count(n: int, noun: str, plural: str | None = None) -> str:
    """1 row, 2,000 rows."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def quote(text: object) -> str:
    """The user's text in quotation marks, on one line and cut short if long."""
    return f"“{shorten(' '.join(str(text).split()), _LONGEST_QUOTE)}”"


def listing(
    items: Iterable[str], most: int = 4, total: int | None = None, joint: str = "and"
) -> str:
    """a, b and c; or a, b, c, d and 7 more."""
    shown = list(items)
    hidden = (total or len(shown)) - min(most, len(shown))
    shown = shown[:most] + ([f"{hidden:,} more"] if hidden else [])
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(items: Iterable[object], most: int = 4, total: int | None = None) -> str:
    """A listing of the user's names or values."""
    return listing(map(quote, items), most, total)


def agree(items: Sized, one: str, many: str) -> str:
    """The word that agrees with the number of items."""
    return one if len(items) == 1 else many


def name_words(name: str) -> list[str]:
    """The lower-case words of a column name: customerID gives customer, id."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def number(value: float, digits: int = 3, spread: float = 0) -> str:
    """`digits` significant digits, but every whole one: 0.0123, 4.57, 12,346.

    Given the `spread` of the values that it stands among, it also shows a tenth of that: 24.9985.
    """
    if not math.isfinite(value):
        return NO_FIGURE
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if 0 < spread < math.inf:
        digits = min(max(digits, magnitude - math.floor(math.log10(spread)) + 2), 15)
    if not -6 <= magnitude < 15:
        return f"{value:.{digits}g}"
    shown = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return shown.rstrip("0").rstrip(".") if "." in shown else shown


def percent(share: float, decimals: int = 0) -> str:
    """A share of 1 as a percentage that is never rounded to none or all when it is neither."""
    if not math.isfinite(share):
        return NO_FIGURE
    while decimals < 6 and 0 < share < 1 and round(share * 100, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals}%}"


def show_number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    if value == 0 or 1e-6 <= abs(value) < 1e16:
        return np.format_float_positional(value + 0.0, trim="-")
    return repr(float(value))


def label_of(value: Any) -> str:
    """A category as text. Values with the same label are the same category."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return show_number(float(value))
    if isinstance(value, dt.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)

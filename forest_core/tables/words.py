"""Counts, lists and names as they appear in messages."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np

_LONGEST_QUOTE = 50


def count(n: int, noun: str, plural: str | None = None) -> str:
    """1 row, 2,000 rows."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def quote(text: object) -> str:
    """The user's text in quotation marks, on one line and cut short if long."""
    line = " ".join(str(text).split())
    return f"“{line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + '…'}”"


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

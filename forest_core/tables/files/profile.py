"""What a file's columns usually hold, so that a row can be told from the data around it."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from statistics import median
from typing import Literal

from forest_core.tables.values.affixes import CURRENCY_PATTERN
from forest_core.tables.values.blanks import is_marker
from forest_core.tables.values.dates import MONTH_PATTERN

Row = list[str]
CellType = Literal["blank", "number", "date", "truth", "text"]

_AFFIX = rf"(?:[-+−(%) ]|{CURRENCY_PATTERN})*"
_NUMBER = re.compile(rf"{_AFFIX}[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?{_AFFIX}", re.IGNORECASE)
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-\d\d$|\d\d?:\d\d"
    rf"|(?:\d\d?\W{{1,2}})?(?:{MONTH_PATTERN})\W{{1,2}}\d)[\dtzapm\W]*",
    re.IGNORECASE,
)


def cell_type_of(cell: str) -> CellType:
    """What a cell seems to be, by itself."""
    if cell.removeprefix("-").replace(".", "", 1).isdigit():
        return "number"
    if is_marker(cell):
        return "blank"
    if len(cell) > 40:
        return "text"
    if _DATE.fullmatch(cell):
        return "date"
    if _NUMBER.fullmatch(cell):
        return "number"
    return "truth" if cell.lower() in ("true", "false") else "text"


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Profile:
    """Drawn from a sample of rows, most of which are data."""

    def __init__(self, rows: list[Row]) -> None:
        # Cached per file, so that no cell outlives its reading.
        self.cell_type_of = lru_cache(maxsize=None)(cell_type_of)
        self.fullest = max(map(filled, rows))
        broad = [row for row in rows if filled(row) >= min(2, self.fullest)]
        self.usual_filled = median(map(filled, broad))
        self.values = [Counter(filter(None, column)) for column in zip(*broad, strict=True)]
        # Titles, names and units come first, so the later rows speak for the data.
        self.later = broad[min(len(broad) // 2, 10) :]
        self.cell_types = [self._usual_type(column) for column in zip(*self.later, strict=True)]
        self.is_typed = any(cell_type not in ("text", "blank") for cell_type in self.cell_types)

    def _usual_type(self, cells: tuple[str, ...]) -> CellType:
        counts = Counter(found for found in map(self.cell_type_of, cells) if found != "blank")
        if not counts:
            return "blank"
        cell_type, times = counts.most_common(1)[0]
        return cell_type if times >= 0.7 * counts.total() else "text"

    def misfits(self, row: Row) -> list[str]:
        """The cells that are not the number, date or truth value their column holds."""
        return [
            cell
            for cell, cell_type in zip(row, self.cell_types, strict=True)
            if cell_type not in ("text", "blank")
            and self.cell_type_of(cell) not in (cell_type, "blank")
        ]

    def fits(self, row: Row) -> list[str]:
        """The cells that are the number, date or truth value their column holds."""
        return [
            cell
            for cell, cell_type in zip(row, self.cell_types, strict=True)
            if cell_type not in ("text", "blank") and self.cell_type_of(cell) == cell_type
        ]

    def recurring(self, row: Row) -> int:
        """How many of a sampled row's words occur again in their columns."""
        return sum(
            cell_type == "text" and values[cell] > 1
            for cell, cell_type, values in zip(row, self.cell_types, self.values, strict=True)
        )

    def novel(self, row: Row) -> int:
        """How many of a sampled row's words stand alone in columns whose other words repeat."""
        return sum(
            cell_type == "text"
            and bool(cell)
            and values[cell] <= 1
            and len(values) <= 0.3 * values.total()
            for cell, cell_type, values in zip(row, self.cell_types, self.values, strict=True)
        )

"""Which character divides a text table's cells.

Sniffing libraries are misled by title rows and by decimal commas, so each candidate is tried on
the first lines and scored.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from forest_core.tables import limits

SPACES = " "
ALIGNED = "  "  # two or more spaces, so a cell may hold single ones
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "vertical bars",
    SPACES: "spaces",
    ALIGNED: "two or more spaces",
}
NO_SEPARATOR = "\x1f"  # never typed, so each line stays one cell

_SAMPLE_ROWS = 100
_SAMPLE_CELLS = 4_000
# A cell that looks like several: another separator, a comma that is not a number's, spaced numbers.
_UNSPLIT = re.compile(
    r"[\t;|]|(?<!\d),(?! )|,(?![\d ])|\d\s{2,}-?\d|\d -?[\d.]+ -?\d|^\d+ -?\d\d?$"
)
_COMMA_NUMBER = re.compile(r"\W{0,2}\d[\d.]*(,\d+)?\W{0,2}")

csv.field_size_limit(limits.MAX_BYTES)


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Rows of cells. A quoted cell may span lines, except between aligned columns."""
    if separator == ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def sample_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The first rows that hold anything."""
    return list(islice(filter(any, split_lines(lines, separator)), _SAMPLE_ROWS))


def usual_width(rows: list[list[str]]) -> int:
    """The number of fields that accounts for most cells, so short title rows weigh little."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] - 0.9) * width, default=1)


def guess_separator(lines: list[str]) -> str:
    filled = [line.strip() for line in lines if line.strip()]
    if not filled:
        return ","
    one_name = not set(filled[0]) & set(",\t;|")
    if one_name and all(map(_COMMA_NUMBER.fullmatch, filled[1:])):
        return NO_SEPARATOR  # one column of decimal commas
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.15 else NO_SEPARATOR


def _score(lines: list[str], separator: str) -> float:
    """High when the rows are equally wide and their cells look like single values."""
    rows = sample_rows(lines, separator)
    width = usual_width(rows)
    if width < 2:
        return 0.0
    regular = [row for row in rows if len(row) == width]
    split = sum(len(row) > 1 for row in rows)
    evenness = (len(regular) + split) / (2 * len(rows))
    cells = list(islice((cell for row in regular for cell in row), _SAMPLE_CELLS))
    clean = sum(not _UNSPLIT.search(cell) for cell in cells) / len(cells)
    if separator.isspace() and separator != "\t":
        # Any sentence splits at spaces, so ask for more: even rows, and numbers or wide gaps.
        numbers = any(map(_COMMA_NUMBER.fullmatch, cells))
        if len(regular) < 0.7 * len(rows) or not (numbers or separator == ALIGNED):
            return 0.0
        clean *= 0.6 * sum(not cell.endswith(",") for cell in cells) / len(cells)
    return evenness * (0.3 + 0.7 * clean)

"""The top of a file as it lies, for someone choosing its sheet and its row of names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np

from forest_core.tables.errors import TableError
from forest_core.tables.files.parquet import is_parquet
from forest_core.tables.files.workbook import WORKBOOK_SIGNATURES, read_workbook
from forest_core.tables.table import ReadChoices

_ROWS = 100
_BYTES = 2**20
_CHARACTERS = 100


@dataclass(frozen=True)
class Peek:
    is_text: bool = False
    sheets: tuple[str, ...] = ()
    rows: dict[int, str] = field(default_factory=dict)  # the start of each, by line or sheet row


def peek(data: bytes, choices: ReadChoices) -> Peek:
    """Whatever can be seen, even of a file that cannot be read."""
    if is_parquet(data):
        return Peek()
    if not data.startswith(WORKBOOK_SIGNATURES):
        text = data[:_BYTES].decode(choices.encoding or "utf-8", "replace").lstrip("\ufeff")
        lines = re.split(r"\r\n?|\n", text, maxsplit=_ROWS)[:_ROWS]
        return Peek(True, (), _numbered(dict(enumerate(lines, start=1))))
    try:
        grid, _, _, sheets = read_workbook(data, choices, most_rows=_ROWS)
    except TableError:
        return peek(data, ReadChoices()) if choices.sheet else Peek()
    rows = (", ".join(filter(None, row)) for row in grid.rows(np.arange(len(grid.lines))))
    return Peek(False, sheets, _numbered(dict(zip(grid.lines.tolist(), rows, strict=True))))


def _numbered(rows: dict[int, str]) -> dict[int, str]:
    return {n: row[:_CHARACTERS] for n, row in rows.items() if row.strip(',;|"\t \0')}

"""The top of a file as it lies, for someone choosing its sheet and its row of names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

import numpy as np

from forest_core.tables.errors import TableError
from forest_core.tables.files.arff import is_arff
from forest_core.tables.files.decoding import as_utf8
from forest_core.tables.files.packed import unpack
from forest_core.tables.files.parquet import is_parquet
from forest_core.tables.files.statistical import is_statistical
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
    members: tuple[str, ...] = ()
    has_labels: bool = False


def peek(data: bytes, choices: ReadChoices) -> Peek:
    """Whatever can be seen, even of a file that cannot be read."""
    members: tuple[str, ...] = ()
    try:
        inner = unpack(data, choices.member)
        members = inner.members
        return replace(_peek_unpacked(inner.data, choices), members=members)
    except TableError:
        return peek(data, replace(choices, sheet=None)) if choices.sheet else Peek(members=members)


def _peek_unpacked(data: bytes, choices: ReadChoices) -> Peek:
    if is_parquet(data) or is_statistical(data):
        return Peek(has_labels=is_statistical(data))
    if data.startswith(WORKBOOK_SIGNATURES):
        raw, _, sheets = read_workbook(data, choices, [], most_rows=_ROWS)
        rows = (", ".join(filter(None, row)) for row in raw.rows(np.arange(len(raw.lines))))
        return Peek(False, sheets, _numbered(dict(zip(raw.lines.tolist(), rows, strict=True))))
    text = as_utf8(data[:_BYTES], choices.encoding or "utf-8")
    lines = [] if is_arff(text) else re.split(r"\r\n?|\n", text.decode(), maxsplit=_ROWS)[:_ROWS]
    return Peek(True, (), _numbered(dict(enumerate(lines, start=1))))


def _numbered(rows: dict[int, str]) -> dict[int, str]:
    return {n: row[:_CHARACTERS] for n, row in rows.items() if row.strip(',;|"\t \0')}

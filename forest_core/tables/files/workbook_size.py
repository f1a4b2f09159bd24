"""Refuse a small workbook that would expand hugely, before the workbook library opens it.

The library allocates a sheet's whole rectangle and copies shared text into every cell. When memory
runs out it ends the process, so this cannot be left to an exception handler.
"""

from __future__ import annotations

import io
import re
from xml.parsers import expat
from zipfile import ZipFile

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.sheet_details import SheetDetails, column_number, pieces

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)<""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def check_expansion(data: bytes) -> dict[str, SheetDetails] | None:
    """Of an ods file, also the details of each sheet, which the same pass finds."""
    with ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "content.xml" in names:
            return _check_ods(archive)
        if not any(name.lower().endswith("workbook.xml") for name in names):
            raise TableError(
                "The file is a document, not an xlsx or ods workbook. Save the table as CSV."
            )
        _check_xlsx(archive)
    return None


def _check_xlsx(archive: ZipFile) -> None:
    names = [name for name in archive.namelist() if name.lower().endswith(".xml")]
    shared = next((name for name in names if name.lower().endswith("sharedstrings.xml")), None)
    lengths = list(map(len, _SHARED_TEXT_END.split(archive.read(shared)))) if shared else []
    for name in names:
        last_row = last_column = text_bytes = 0
        for piece in pieces(archive, name) if name != shared else ():
            if cells := _FILLED_CELL.findall(piece):
                letters, rows = zip(*cells, strict=True)
                last_row = max(last_row, *map(int, set(rows)))
                last_column = max(last_column, *map(column_number, set(letters)))
                limits.check_sheet_shape(last_row, last_column)
            indices = map(int, _SHARED_CELL.findall(piece))
            text_bytes += sum(lengths[index] for index in indices if index < len(lengths))
            limits.check_unpacked_size(text_bytes)


class _OdsExtent:
    """Follows an ods file's repeat counts, which can make one cell stand for billions."""

    def __init__(self) -> None:
        self.row = self.column = self.last_column = 0
        self.row_repeats = self.cell_repeats = 1
        self.text_bytes = 0
        self.sheet = SheetDetails()
        self.sheets: dict[str, SheetDetails] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.last_column = 0
            self.sheet = self.sheets[attributes.get("table:name", "")] = SheetDetails()
        elif tag == "table:table-row":
            self.row_repeats = _repeats(attributes, "table:number-rows-repeated")
            self.row += self.row_repeats
            self.column = 0
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self.sheet.hidden_rows += self.row_repeats
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = _repeats(attributes, "table:number-columns-repeated")
            self.column += self.cell_repeats
            if any(key.startswith("office:") for key in attributes):
                self.last_column = max(self.last_column, self.column)
                limits.check_sheet_shape(self.row, self.last_column)
                self.text(attributes.get("office:string-value", ""))
                if (rows := _repeats(attributes, "table:number-rows-spanned")) > 1:
                    self.sheet.merged.append((self.column - 1, self.row - 1, self.row + rows - 2))
        elif tag == "text:s":
            self._add_text(_repeats(attributes, "text:c"))

    def text(self, text: str) -> None:
        self._add_text(len(text.strip()))

    def _add_text(self, length: int) -> None:
        self.text_bytes += length * self.row_repeats * self.cell_repeats
        limits.check_unpacked_size(self.text_bytes)


def _repeats(attributes: dict[str, str], key: str) -> int:
    value = attributes.get(key, "")
    return int(value) if value.isdecimal() else 1


def _check_ods(archive: ZipFile) -> dict[str, SheetDetails]:
    extent = _OdsExtent()
    parser = expat.ParserCreate()
    parser.StartElementHandler = extent.start
    parser.CharacterDataHandler = extent.text
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    return extent.sheets

"""A sheet of an xlsx, xls or ods workbook as a grid."""

from __future__ import annotations

import datetime
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from forest_core.tables.errors import TableError
from forest_core.tables.files.grid import Grid, columns_from_rows
from forest_core.tables.files.workbook_size import check_expansion
from forest_core.tables.table import ReadChoices, Remark
from forest_core.tables.words import quote, quoted

ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")


def read_workbook(
    data: bytes, choices: ReadChoices, most_rows: int | None = None
) -> tuple[Grid, ReadChoices, list[Remark], tuple[str, ...]]:
    """The grid, the choices as settled, remarks on them, and the names of all sheets."""
    try:
        if data.startswith(ZIP_SIGNATURE):
            check_expansion(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if choices.sheet is not None and choices.sheet not in names:
            raise TableError(f"There is no sheet {quote(choices.sheet)}, only {quoted(names)}.")
        sheet = _main_sheet(book, [choices.sheet] if choices.sheet else visible or list(names))
    except PasswordError as error:
        raise TableError("The workbook has a password. Save a copy without one.") from error
    except (CalamineError, BadZipFile, ExpatError, ZlibError, EOFError, RuntimeError) as error:
        raise TableError(
            "The file is damaged, or is not an xlsx, xls or ods workbook. Try saving it again."
        ) from error

    remarks = []
    if len(names) > 1:
        others = quoted(name for name in names if name != sheet.name)
        text = f"Read the sheet {quote(sheet.name)}. The workbook also has {others}."
        remarks.append(Remark(text, "sheet", doubtful=choices.sheet is None))
    return _as_grid(sheet, most_rows), replace(choices, sheet=sheet.name), remarks, names


def _main_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet, unless a later one is clearly larger."""
    best, best_size = None, 0
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        size = sheet.height * sheet.width
        if size > 1.5 * best_size:
            best, best_size = sheet, size
    if best is None:
        where = f"The sheet {quote(names[0])}" if len(names) == 1 else "The workbook"
        raise TableError(f"{where} is empty.")
    return best


def _as_grid(sheet: CalamineSheet, most_rows: int | None) -> Grid:
    fractional: set[int] = set()

    def as_text(column: int, cell: object) -> str:
        if isinstance(cell, float):
            if cell.is_integer() and abs(cell) < 1e18:
                return str(int(cell))
            fractional.add(column)
        elif isinstance(cell, bool):
            return "TRUE" if cell else "FALSE"
        elif isinstance(cell, datetime.timedelta):
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return str(cell)

    def rows() -> Iterator[list[str]]:
        for row in islice(sheet.iter_rows(), most_rows):
            yield [as_text(column, cell) for column, cell in enumerate(row)]

    columns = columns_from_rows(rows())
    lines = np.arange(len(columns[0])) + 1  # the rows start at the top even if the cells do not
    return Grid(columns, lines, line_word="row", true_numbers=frozenset(fractional))

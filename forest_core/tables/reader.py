"""Bytes in, typed table out."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.footer import ends_with_sums, total_labels
from forest_core.tables.files.header import unique_names
from forest_core.tables.files.layout import Cells, cut_table
from forest_core.tables.files.parquet import is_parquet, read_parquet
from forest_core.tables.files.text import read_text
from forest_core.tables.files.workbook import WORKBOOK_SIGNATURES, read_workbook
from forest_core.tables.matching import match_names, respell
from forest_core.tables.table import Kind, ReadChoices, Reading, Remark, Table
from forest_core.tables.values.columns import ColumnTyper
from forest_core.tables.values.conventions import Conventions
from forest_core.tables.words import count, quote

Source = str | os.PathLike[str] | bytes
_NO_CHOICES = ReadChoices()


def read_table(
    source: Source,
    choices: ReadChoices = _NO_CHOICES,
    *,
    name: str | None = None,
    like: Table | None = None,
) -> Table:
    """Read a CSV, TSV, text, xlsx, xls, ods or Parquet file, given as a path or as its bytes.

    With `like`, the file is new rows for that table. It is parsed by its own conventions, but the
    columns they share take that table's names, kinds and spellings.

    Raises TableError, whose text names the cause.
    """
    data = _load(source)
    file = _open(data, choices, list(like.frame.columns) if like else ())
    columns, true_numbers = file.cells.columns, file.cells.true_numbers
    forced: dict[str, Kind] = dict(choices.kinds)
    conventions = Conventions(file.used, like.reading.used if like else _NO_CHOICES)
    if like:
        names = match_names(list(columns), list(like.frame.columns))
        columns = {names[own]: columns.pop(own) for own in names}
        true_numbers = frozenset(names[own] for own in true_numbers)
        # Words are taken as written here, and matched to the other table's afterwards.
        forced |= {
            column: kind if kind in ("number", "date") else "exact text"
            for column, kind in like.reading.kinds.items()
        }

    typer = ColumnTyper(conventions, forced)
    frame = typer.type_all(columns, true_numbers)
    remarks = file.remarks + typer.remarks()
    if file.cells.header_row is not None and not choices.keep_all_rows:
        frame = _without_totals(frame, remarks)
    if like:
        frame = respell(frame, like, conventions.blank_markers, remarks)

    used = replace(
        file.used, decimal=conventions.decimal_used, day_first=conventions.day_first_used
    )
    kinds = {
        column: (like.reading.kinds if like else {}).get(column, kind)
        for column, kind in typer.kinds.items()
    }
    reading = Reading(
        used, file.sheets, kinds, frozenset(conventions.blank_markers), tuple(remarks)
    )
    digest = hashlib.sha256(data)
    digest.update(f"{choices!r}{like.digest if like else ''}".encode())
    name = name or ("table" if isinstance(source, bytes) else Path(source).name)
    return Table(name, frame, choices, digest.hexdigest(), data, reading)


def original_cells(table: Table) -> pd.DataFrame:
    """The cells behind `table.frame`, row for row and column for column, as the file's own text."""
    header_row = table.reading.used.header_row
    choices = replace(table.choices, header_row=header_row)
    columns = _open(table.source, choices, ()).cells.columns
    texts = {name: cells.cast(pa.string()).fill_null("") for name, cells in columns.items()}
    frame: pd.DataFrame = pa.table(texts).slice(0, len(table.frame)).to_pandas()
    return frame


@dataclass(frozen=True)
class _File:
    cells: Cells
    used: ReadChoices
    remarks: list[Remark]
    sheets: tuple[str, ...] = ()


def _load(source: Source) -> bytes:
    if isinstance(source, bytes):
        limits.check_size(len(source))
        return source
    path = Path(source)
    try:
        limits.check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise TableError(f"{quote(path.name)} cannot be opened: {error.strerror}.") from error


def _open(data: bytes, choices: ReadChoices, expected: Collection[str]) -> _File:
    if not data or data.isspace():
        raise TableError("The file is empty.")
    if is_parquet(data):
        names, columns, remarks = read_parquet(data)
        if not columns or len(columns[0]) == 0:
            raise TableError("The file has no rows.")
        named = dict(zip(unique_names(names, remarks), columns, strict=True))
        return _File(Cells(named, None, frozenset(named)), choices, remarks)
    sheets: tuple[str, ...] = ()
    if data.startswith(WORKBOOK_SIGNATURES):
        grid, used, remarks, sheets = read_workbook(data, choices)
    else:
        grid, used, remarks = read_text(data, choices)
    cells = cut_table(grid, choices, remarks, expected)
    return _File(cells, replace(used, header_row=cells.header_row), remarks, sheets)


def _without_totals(frame: pd.DataFrame, remarks: list[Remark]) -> pd.DataFrame:
    """Drop a last row that only the numbers reveal as a total, and point out subtotals."""
    words = [name for name in frame.columns if isinstance(frame[name].dtype, pd.CategoricalDtype)]
    if ends_with_sums(frame):
        frame = frame.iloc[:-1]
        frame = frame.assign(**{name: frame[name].cat.remove_unused_categories() for name in words})
        remarks.append(
            Remark("Skipped the last row: it is the sum of the others.", "keep_all_rows")
        )
    for name in words[:3]:
        if labels := total_labels(frame[name].cat.categories[:1000].tolist()):
            rows = count(int(frame[name].isin(labels).sum()), "row")
            text = (
                f"{quote(name)} is {quote(labels[0])}{' or the like' * (len(labels) > 1)} "
                f"in {rows}, kept as data. If such rows add up other rows, "
                "remove them from the file."
            )
            remarks.append(Remark(text, doubtful=True))
    return frame

"""Tell a file's format from its content, and find the table's cells in it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.arff import is_arff, read_arff
from forest_core.tables.files.declared import Declared
from forest_core.tables.files.header import unique_names
from forest_core.tables.files.layout import Cells, cut_table
from forest_core.tables.files.packed import unpack
from forest_core.tables.files.parquet import is_parquet, read_parquet
from forest_core.tables.files.statistical import is_statistical, read_statistical
from forest_core.tables.files.text import count_damage, decode, read_text
from forest_core.tables.files.workbook import WORKBOOK_SIGNATURES, read_workbook
from forest_core.tables.table import ReadChoices, Remark
from forest_core.tables.words import quote, quoted


@dataclass(frozen=True)
class OpenFile:
    cells: Cells
    used: ReadChoices
    remarks: list[Remark]
    sheets: tuple[str, ...] = ()
    declared: dict[str, Declared] = field(default_factory=dict)


def open_file(data: bytes, choices: ReadChoices, expected: Collection[str] = ()) -> OpenFile:
    """`expected` are column names known from another file."""
    remarks: list[Remark] = []
    inner = unpack(data, choices.member)
    data, used = inner.data, replace(choices, member=inner.member)
    if len(inner.members) > 1:
        others = quoted(name for name in inner.members if name != inner.member)
        text = f"Read {quote(inner.member)}. The archive also has {others}."
        remarks.append(Remark(text, "member", doubtful=choices.member is None))
    if not data or data.isspace():
        raise TableError("The file is empty.")
    if is_parquet(data):
        return _as_declared(read_parquet(data, remarks), used, remarks)
    if is_statistical(data):
        return _as_declared(read_statistical(data, choices, remarks), used, remarks)

    sheets: tuple[str, ...] = ()
    if data.startswith(WORKBOOK_SIGNATURES):
        raw, used, sheets = read_workbook(data, used, remarks)
    else:
        data, used = decode(data, used, remarks)
        if is_arff(data) and choices.separator is None:
            columns = read_arff(data)
            count_damage(data, [column.cells for column in columns], remarks)
            return _as_declared(columns, used, remarks)
        raw, used = read_text(data, used, remarks, prose_allowed=bool(expected))
        count_damage(data, raw.columns, remarks)
    cells = cut_table(raw, choices, remarks, expected)
    return OpenFile(cells, replace(used, header_row=cells.header_row), remarks, sheets)


def _as_declared(columns: list[Declared], used: ReadChoices, remarks: list[Remark]) -> OpenFile:
    if not columns or len(columns[0].cells) == 0:
        raise TableError("The file has no rows.")
    limits.check_shape(len(columns[0].cells), len(columns))
    names = unique_names([column.name for column in columns], remarks)
    declared = dict(zip(names, columns, strict=True))
    cells = Cells({name: column.cells for name, column in declared.items()}, None, frozenset(names))
    return OpenFile(cells, used, remarks, declared=declared)

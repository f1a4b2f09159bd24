"""Weka's ARFF: declared columns, then rows, either in full or as their cells that are not zero."""

from __future__ import annotations

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.declared import Declared
from forest_core.tables.files.delimited import lines_of
from forest_core.tables.files.raw import columns_from_rows
from forest_core.tables.table import Kind
from forest_core.tables.words import count

_START = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,{{}}]+")
_BEFORE_REMARK = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_SPECIAL = re.compile(r"""['"{%\s]""")


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes) -> list[Declared]:
    numbered = enumerate(map(str.strip, lines_of(text)), start=1)
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    attributes: list[tuple[str, str]] = []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            attributes.append((_unquoted(found[1]), found[2]))
            limits.check_shape(0, len(attributes))
    if any(kind.lower().startswith("relational") for _, kind in attributes):
        raise TableError("The ARFF file holds tables within its rows, which cannot be used.")
    levels = [tuple(_values(kind)) if kind.startswith("{") else () for _, kind in attributes]
    zeros = [values[0] if values else "0" for values in levels]

    def rows() -> Iterator[list[str]]:
        for number, line in lines:
            # A last value in braces is the row's weight.
            cells = _values(re.sub(r"(?<=.)\{[\d.]+\}$", "", line) if line[-1] == "}" else line)
            try:
                if line[0] == "{":
                    given, cells = cells, zeros.copy()
                    for place, cell in zip(given[::2], given[1::2], strict=True):
                        cells[int(place)] = cell
            except (ValueError, IndexError):
                cells = []
            if len(cells) != len(attributes):
                wanted = count(len(attributes), "value")
                raise TableError(
                    f"Line {number} does not have the {wanted} that the file declares."
                )
            yield cells

    declared = []
    for (name, said), values, cells in zip(
        attributes, levels, columns_from_rows(rows()), strict=False
    ):
        kind: Kind | None = "exact text" if values else None
        # ARFF has no scales, but bands such as 0-9, 10-19 are listed in their order.
        bands = len(values) > 2 and sum(bool(re.search(r"\d\W+\d|[<>]", v)) for v in values) > 1
        if said.lower().startswith(("numeric", "real", "integer")):
            kind = "number"
        # Other kinds know that a question mark is blank.
        missing = pc.equal(cells, "?").fill_null(False).to_numpy() if values else None
        declared.append(Declared(name, cells, kind, values, bands, missing))
    return declared


def _values(line: str) -> list[str]:
    if not _SPECIAL.search(line):
        return line.rstrip(",").split(",")
    found = _BEFORE_REMARK.match(line)
    return [_unquoted(value) for value in _VALUE.findall(found[0] if found else line)]


def _unquoted(value: str) -> str:
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return re.sub(r"""\\(['"\\%])""", r"\1", value[1:-1]).strip() if quoted else value

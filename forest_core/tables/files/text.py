"""CSV, TSV and other text tables as a grid."""

from __future__ import annotations

import codecs
import csv
import io
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.grid import Grid, Indices, columns_from_rows, stack, take_rows
from forest_core.tables.files.separator import (
    SEPARATORS,
    guess_separator,
    sample_rows,
    split_lines,
    usual_width,
)
from forest_core.tables.table import ReadChoices, Remark

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (old Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
# Offered more code pages, the detector mistakes ordinary Western files for them.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE_LINES = 150
_SAMPLE_CHARACTERS = 300_000
_MOST_ODD_ROWS = 20_000
_NOT_A_TABLE = re.compile(r'\s*(?:(?P<JSON>\[?\s*\{\s*"|\[\s*\[)|<(?i:!doctype|html|\?xml|table))')


def read_text(data: bytes, choices: ReadChoices) -> tuple[Grid, ReadChoices, list[Remark]]:
    """The grid, the choices as settled, and remarks on them."""
    encoding = choices.encoding or _detect_encoding(data)
    text = _as_utf8(data, encoding)
    lines = _first_lines(text)
    if other := _NOT_A_TABLE.match("".join(lines[:5])):
        raise TableError(
            f"The file holds {'JSON' if other['JSON'] else 'a web page or XML'}, not a table. "
            "Open it in a spreadsheet program and save it as CSV or Excel."
        )
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE) if lines else None
    if declared:
        text, lines = text[len(lines[0].rstrip("\r\n").encode()) :], lines[1:]
    separator = choices.separator or (declared[1] if declared else guess_separator(lines))
    if (len(separator) != 1 and separator not in SEPARATORS) or separator in '"\r\n':
        raise TableError("The separator must be one character, such as a comma.")

    remarks = []
    if separator != "," and separator in SEPARATORS:
        remarks.append(Remark(f"Cells are separated by {SEPARATORS[separator]}.", "separator"))
    if encoding == "cp1252" and not choices.encoding:
        remarks.append(
            Remark(
                f"The file does not name its encoding, so {ENCODINGS[encoding]} was assumed. "
                "If letters look wrong, choose another.",
                "encoding",
                doubtful=True,
            )
        )
    grid = _parse(text, lines, separator, remarks)
    return grid, replace(choices, encoding=encoding, separator=separator), remarks


def _detect_encoding(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_DETECTED, compat_names=False
    )
    if found["encoding"] is None:
        raise TableError(
            "The file is not a table that can be read. Use CSV, text, xlsx, xls, ods or Parquet."
        )
    return "utf-8" if found["encoding"] in ("ascii", "utf-8-sig") else found["encoding"]


def _as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise TableError(f"There is no text encoding called {encoding}.") from error
    except UnicodeError as error:
        raise TableError(
            f"The file is not in the encoding {ENCODINGS.get(encoding, encoding)}. "
            "Choose another, or save it as CSV UTF-8."
        ) from error
    utf8 = data if encoding == "utf-8" else text.encode()
    # Fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z.
    return utf8.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a")


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")


def _first_lines(text: bytes) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in islice(_lines(text), _SAMPLE_LINES):
        if len(line) > limits.MEGABYTE:  # refuse before splitting it into millions of cells
            limits.check_shape(1, max(map(line.count, ",;\t|")) // 4, raw=True)
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) >= 12:
            break
    return lines


def _parse(text: bytes, lines: list[str], separator: str, remarks: list[Remark]) -> Grid:
    width = usual_width(sample_rows(lines, separator))
    limits.check_shape(1, width, raw=True)
    # Arrow cannot skip the spaces before a quotation mark, nor treat a run of them as one.
    plain = separator.isascii() and " " not in separator
    spaced_quotes = b'"' in text and f'{separator} "'.encode() in text
    grid = _parse_fast(text, separator, width) if plain and not spaced_quotes else None
    grid = grid or _parse_line_by_line(text, separator)
    if " " not in separator and (line := _stray_quote_line(text, grid, separator, width)):
        grid = _parse_fast(text, separator, width, quotes=False)
        if grid is None or grid.widths is not None:
            raise TableError(
                f"A quotation mark on line {line} is not closed, so it swallows the rows after it. "
                "Remove it and try again."
            )
        remarks.append(
            Remark(f"A quotation mark on line {line} is not closed, so quotes were read as text.")
        )
    return grid


def _parse_fast(text: bytes, separator: str, width: int, *, quotes: bool = True) -> Grid | None:
    """Parse with Arrow, putting rows of other widths back in place. None if it cannot cope."""
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip" if len(odd) < _MOST_ODD_ROWS else "error"

    names = [str(index) for index in range(width)]
    batches, n_rows = [], 0
    try:
        with arrow_csv.open_csv(
            pa.BufferReader(text),
            # One thread, or Arrow does not number the odd rows.
            arrow_csv.ReadOptions(
                column_names=names, use_threads=False, block_size=max(2**21, width * 2**12)
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes and b'"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ) as reader:
            for batch in reader:
                batches.append(batch)
                n_rows += len(batch)
                limits.check_shape(n_rows, width, raw=True)
            columns = pa.Table.from_batches(batches, reader.schema).columns
    except pa.ArrowInvalid:
        return None

    widths = None
    if odd:
        rows = [next(split_lines([line], separator), []) for line in odd.values()]
        limits.check_shape(n_rows, max(map(len, rows)), raw=True)
        places = np.fromiter(odd, np.intp) - np.arange(len(odd))
        order = np.insert(np.arange(n_rows), places, np.arange(n_rows, n_rows + len(odd)))
        columns = take_rows(stack([columns, columns_from_rows(rows)]), order)
        widths = np.insert(np.full(n_rows, width, np.int32), places, list(map(len, rows)))
    return Grid(columns, _start_lines(text, columns), widths)


def _parse_line_by_line(text: bytes, separator: str) -> Grid:
    starts, widths = array("q", [1]), array("i")
    n_lines = 0

    def counted_lines() -> Iterator[str]:
        nonlocal n_lines
        for line in _lines(text):
            n_lines += 1
            yield line

    def measured_rows() -> Iterator[list[str]]:
        for row in split_lines(counted_lines(), separator):
            starts.append(n_lines + 1)
            widths.append(len(row))
            yield row

    columns = columns_from_rows(measured_rows())
    return Grid(columns, np.array(starts[:-1], np.intp), np.array(widths, np.int32))


def _count_lines(text: bytes) -> int:
    ends = text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)
    return ends + (not text.endswith((b"\n", b"\r")))


def _start_lines(text: bytes, columns: list[pa.ChunkedArray]) -> Indices:
    """The line on which each row starts; later than its number once a cell holds a line break."""
    lines = np.arange(1, len(columns[0]) + 1)
    unplaced = _count_lines(text) - len(lines) if b'"' in text else 0
    for column in columns:
        if unplaced <= 0:
            break
        breaks = pc.count_substring_regex(column, r"\r\n?|\n").fill_null(0).to_numpy()
        lines[1:] += np.cumsum(breaks)[:-1]
        unplaced -= breaks.sum()
    return lines


def _stray_quote_line(text: bytes, grid: Grid, separator: str, width: int) -> int | None:
    """The line of an opening quotation mark that runs on through other rows, if there is one."""
    if b'"' not in text:
        return None
    spans = np.diff(grid.lines, append=_count_lines(text) + 1)
    lines, position = _lines(text), 1
    for row in np.flatnonzero(spans > 1):
        start, span = int(grid.lines[row]), int(spans[row])
        record = list(islice(lines, start - position, start - position + span))
        position = start + span
        if width > 2 and all(line.count(separator) == width - 1 for line in record):
            return start
        try:
            next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return start
    return None

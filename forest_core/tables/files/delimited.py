"""Split UTF-8 text into cells, keeping every row and knowing the line it started on."""

from __future__ import annotations

import csv
import io
from array import array
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.raw import Indices, RawCells, columns_from_rows, stack, take_rows
from forest_core.tables.files.separator import sample_rows, split_lines, usual_width
from forest_core.tables.table import Remark

_MOST_ODD_ROWS = 20_000


def lines_of(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")


def parse_delimited(
    text: bytes, head: list[str], separator: str, remarks: list[Remark]
) -> RawCells:
    """`head` is the text's first lines."""
    width, n_lines = usual_width(sample_rows(head, separator)), _count_lines(text)
    limits.check_shape(n_lines, width, raw=True)
    # Arrow cannot skip the spaces before a quotation mark, nor treat a run of them as one.
    plain = separator.isascii() and " " not in separator
    spaced = any(f"{separator} " in line for line in head) or len(text) < limits.MEGABYTE
    spaced_quotes = spaced and b'"' in text and f'{separator} "'.encode() in text
    raw = _parse_fast(text, separator, width, n_lines) if plain and not spaced_quotes else None
    raw = raw or _parse_line_by_line(text, separator)
    if plain and (line := _stray_quote_line(text, raw, separator, width, n_lines)):
        problem = f"A quotation mark on line {line} is not closed"
        raw = _parse_fast(text, separator, width, n_lines, quotes=False)
        if raw is None or raw.widths is not None:
            raise TableError(f"{problem}, so it swallows the rows after it. Remove it.")
        remarks.append(Remark(f"{problem}, so all quotation marks were read as text."))
    return raw


def _read_columns(
    text: bytes,
    separator: str,
    width: int,
    quotes: bool,
    on_odd_row: Callable[[arrow_csv.InvalidRow], str] | None = None,
) -> list[pa.ChunkedArray] | None:
    names = [str(index) for index in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(
                column_names=names,
                use_threads=on_odd_row is None,  # with threads, Arrow does not number odd rows
                block_size=min(max(2**21, width * 2**12), 2**24),
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quotes else False,
                newlines_in_values=quotes and b'"' in text,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def _parse_fast(
    text: bytes, separator: str, width: int, n_lines: int, *, quotes: bool = True
) -> RawCells | None:
    """Parse with Arrow, putting rows of other widths back in place. None if it cannot cope."""
    if columns := _read_columns(text, separator, width, quotes):
        return RawCells(columns, _start_lines(columns, n_lines))
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip" if len(odd) < _MOST_ODD_ROWS else "error"

    if not (columns := _read_columns(text, separator, width, quotes, set_aside)):
        return None
    n_rows = len(columns[0])
    rows = [next(split_lines([line], separator), []) for line in odd.values()]
    limits.check_shape(n_rows, max(map(len, rows), default=0), raw=True)
    places = np.fromiter(odd, np.intp) - np.arange(len(odd))
    order = np.insert(np.arange(n_rows), places, np.arange(n_rows, n_rows + len(odd)))
    columns = take_rows(stack([columns, columns_from_rows(rows)]), order)
    widths = np.insert(np.full(n_rows, width, np.int32), places, list(map(len, rows)))
    return RawCells(columns, _start_lines(columns, n_lines), widths)


def _parse_line_by_line(text: bytes, separator: str) -> RawCells:
    starts, widths = array("q", [1]), array("i")
    n_lines = 0

    def counted_lines() -> Iterator[str]:
        nonlocal n_lines
        for line in lines_of(text):
            n_lines += 1
            yield line

    def measured_rows() -> Iterator[list[str]]:
        for row in split_lines(counted_lines(), separator):
            starts.append(n_lines + 1)
            widths.append(len(row))
            yield row

    columns = columns_from_rows(measured_rows())
    return RawCells(columns, np.array(starts[:-1], np.intp), np.array(widths, np.int32))


def _count_lines(text: bytes) -> int:
    """Ended by LF, CRLF or CR. Several times quicker than bytes.count."""
    codes, has_returns, ends = np.frombuffer(text, np.uint8), b"\r" in text, 0
    for start in range(0, len(codes), 2**18):
        block = codes[start : start + 2**18 + 1]  # and a look at the next byte
        feeds = block == ord("\n")
        ends += int(np.count_nonzero(feeds[:-1]))
        if has_returns:
            ends += int(np.count_nonzero((block[:-1] == ord("\r")) & ~feeds[1:]))
    return ends + 1  # the last byte is on a line, whether or not it ends one


def _start_lines(columns: list[pa.ChunkedArray], n_lines: int) -> Indices:
    """The line on which each row starts; later than its number once a cell holds a line break."""
    lines = np.arange(1, len(columns[0]) + 1)
    unplaced = n_lines - len(lines)
    for column in sorted(columns, key=lambda cells: -cells.nbytes) if unplaced > 0 else ():
        breaks = pc.count_substring_regex(column, r"\r\n?|\n").fill_null(0).to_numpy()
        lines[1:] += np.cumsum(breaks)[:-1]
        if (unplaced := unplaced - breaks.sum()) <= 0:
            break
    return lines


def _stray_quote_line(
    text: bytes, raw: RawCells, separator: str, width: int, n_lines: int
) -> int | None:
    """The line of an opening quotation mark that runs on through other rows, if there is one."""
    if len(raw.lines) == n_lines:
        return None
    spans = np.diff(raw.lines, append=n_lines + 1)
    lines, position = lines_of(text), 1
    for row in np.flatnonzero(spans > 1):
        start, span = int(raw.lines[row]), int(spans[row])
        record = list(islice(lines, start - position, start - position + span))
        position = start + span
        if width > 2 and all(line.count(separator) == width - 1 for line in record):
            return start
        try:
            next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return start
    return None

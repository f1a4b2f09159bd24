"""A text table as a grid: its encoding and its separator."""

from __future__ import annotations

import codecs
import re
from dataclasses import replace
from itertools import islice

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.delimited import lines_of, parse_delimited
from forest_core.tables.files.grid import Grid
from forest_core.tables.files.separator import (
    SEPARATORS,
    guess_separator,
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
_WRAPPED_LINE = re.compile(rb'(?m)^"((?:[^"\r\n]|"")*+)"(?=\r?$)')
_OTHER_FILES = {b"%PDF-": "a PDF", b"\x1f\x8b": "compressed", b"7z\xbc\xaf": "compressed"}
_NOT_A_TABLE = re.compile(r'\s*(?:(?P<JSON>\[?\s*\{\s*"|\[\s*\[)|<(?i:!doctype|html|\?xml|table))')


def read_text(data: bytes, choices: ReadChoices) -> tuple[Grid, ReadChoices, list[Remark]]:
    """The grid, the choices as settled, and remarks on them."""
    for signature, what in _OTHER_FILES.items():
        if data.startswith(signature):
            raise TableError(f"The file is {what}. Save or unpack the table as CSV or Excel.")
    encoding = choices.encoding or _detect_encoding(data)
    text = _as_utf8(data, encoding)
    lines = _first_lines(text)
    if other := _NOT_A_TABLE.match("".join(lines[:5])):
        raise TableError(
            f"The file holds {'JSON' if other['JSON'] else 'a web page or XML'}, not a table. "
            "Open it in a spreadsheet program and save it as CSV or Excel."
        )
    if _are_wrapped(lines):
        text = _WRAPPED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), text)
        lines = _first_lines(text)
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE) if lines else None
    if declared:  # its line stays, empty, so that the others keep their numbers
        text = text.replace(lines.pop(0).rstrip("\r\n").encode(), b"", 1)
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
    grid = parse_delimited(text, lines, separator, remarks)
    return grid, replace(choices, encoding=encoding, separator=separator), remarks


def _detect_encoding(data: bytes) -> str:
    if data.isascii() and b"\0" not in data[:100]:
        return "utf-8"
    import chardet  # loading its models would delay the first picture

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
        plain = encoding == "utf-8" and data.isascii()
        text = "" if plain else data.decode(encoding)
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


def _are_wrapped(lines: list[str]) -> bool:
    """A spreadsheet that opened a CSV as one column saves each whole line in quotation marks."""
    wrapped = [_WRAPPED_LINE.fullmatch(line.rstrip("\r\n").encode()) for line in lines]
    if len(lines) < 2 or not all(wrapped):
        return False
    return any(all(mark in line for line in lines) for mark in ",;\t")


def _first_lines(text: bytes) -> list[str]:
    lines: list[str] = []
    size = 0
    filled = (
        line for line in islice(lines_of(text), 100 * _SAMPLE_LINES) if line.strip(",;|\t\r\n ")
    )
    for line in islice(filled, _SAMPLE_LINES):
        if len(line) > limits.MEGABYTE:  # refuse before splitting it into millions of cells
            limits.check_shape(1, max(map(line.count, ",;\t|")) // 4, raw=True)
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) >= 12:
            break
    return lines

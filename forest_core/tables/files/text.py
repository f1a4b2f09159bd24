"""A text table as raw cells: its encoding and its separator."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.files.decoding import DAMAGE, ENCODINGS, as_utf8, likely_encoding
from forest_core.tables.files.delimited import lines_of, parse_delimited
from forest_core.tables.files.raw import RawCells
from forest_core.tables.files.separator import (
    SEPARATORS,
    guess_separator,
    sample_rows,
)
from forest_core.tables.table import ReadChoices, Remark
from forest_core.tables.words import agree, count

_SAMPLE_LINES = 150
_SAMPLE_CHARACTERS = 300_000
_WRAPPED_LINE = re.compile(rb'(?m)^"((?:[^"\r\n]|"")*+)"(?=\r?$)')
_OTHER_FILES = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "a document",
    rb"7z\xbc\xaf|Rar!\x1a|BZh.1AY|\xfd7zXZ|\x1f\x8b|.{257}ustar[ \0]": "packed in another way",
}
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d]+[.,!?]?(?!\S)")
_BARE_SEPARATOR = re.compile(r"[\t|]|[,;](?=\S)|\d  ")
_NOT_A_TABLE = re.compile(r'\s*(?:(?P<JSON>\[?\s*\{\s*"|\[\s*\[)|<(?i:!doctype|html|\?xml|table))')


def decode(data: bytes, choices: ReadChoices, remarks: list[Remark]) -> tuple[bytes, ReadChoices]:
    """The file as UTF-8, and the choices with its encoding."""
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data, re.DOTALL):
            raise TableError(f"The file is {what}. Save or unpack the table as CSV or Excel.")
    encoding = choices.encoding or likely_encoding(data, choices.language)
    if not choices.encoding and not encoding.startswith("utf"):
        text = (
            f"The file does not name its encoding, so {ENCODINGS.get(encoding, encoding)} was "
            "assumed. If letters look wrong, choose another."
        )
        remarks.append(Remark(text, "encoding", doubtful=True))
    return as_utf8(data, encoding), replace(choices, encoding=encoding)


def count_damage(text: bytes, columns: list[pa.ChunkedArray], remarks: list[Remark]) -> None:
    mark = DAMAGE.encode()
    if mark[:1] not in text or mark not in text:  # one byte is far quicker to look for
        return
    if cells := sum(pc.sum(pc.match_substring(column, DAMAGE)).as_py() or 0 for column in columns):
        has = agree(range(cells), "has", "have")
        said = f"{count(cells, 'cell')} {has} a damaged letter, shown as {DAMAGE}."
        remarks.append(Remark(said, "encoding", doubtful=True))


def read_text(
    text: bytes, choices: ReadChoices, remarks: list[Remark], *, prose_allowed: bool
) -> tuple[RawCells, ReadChoices]:
    """The cells of UTF-8 text, and the choices with its separator."""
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
    if not (prose_allowed or choices.separator or declared) and _is_prose(lines, separator):
        raise TableError("The file holds sentences, not a table with rows and columns.")
    if separator != "," and separator in SEPARATORS:
        remarks.append(Remark(f"Cells are separated by {SEPARATORS[separator]}.", "separator"))
    return parse_delimited(text, lines, separator, remarks), replace(choices, separator=separator)


def _is_prose(lines: list[str], separator: str) -> bool:
    """Sentences, whose commas are punctuation and make no even columns."""
    starts = [line.strip()[:2_000] for line in lines]
    sentences = sum(
        len(_PLAIN_WORD.findall(line)) >= (3 if line.endswith((".", "!", "?")) else 4)
        for line in starts
    )
    marks = sum(len(_BARE_SEPARATOR.findall(line)) for line in starts)
    if sentences < len(lines) / 5 or not sentences or marks >= len(lines) / 2:
        return False
    widths = Counter(sum(map(bool, row)) for row in sample_rows(lines, separator))
    width, times = widths.most_common(1)[0] if widths else (0, 0)
    return width < 2 or times < max(2, 0.8 * widths.total())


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

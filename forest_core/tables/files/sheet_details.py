"""What the workbook library does not tell of a sheet: hidden rows, and formats such as 00000."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from forest_core.tables import limits

_HIDDEN_ROW = re.compile(rb"""[<:]row\s[^>]*?hidden=["'](?:1|true)""")
_STYLED_CELL = rb'[<:]c r="([A-Z]+)(\d+)"[^>]*? s="(%b)"'
_PADDING = re.compile(r"0[0 -]*0")


@dataclass
class SheetDetails:
    hidden_rows: int = 0
    paddings: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column, from 0
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, top, bottom


def sheet_details(data: bytes, sheet: str) -> SheetDetails:
    with ZipFile(io.BytesIO(data)) as archive:
        if (path := _sheet_path(archive, sheet)) not in archive.namelist():
            return SheetDetails()
        styles = _padding_styles(archive)
        hidden, paddings = 0, {}
        for piece in pieces(archive, path):
            hidden += len(_HIDDEN_ROW.findall(piece)) if b"hidden" in piece else 0
            cells = re.findall(_STYLED_CELL % b"|".join(styles), piece) if styles else ()
            for letters, row, style in cells:
                paddings[int(row) - 1, column_number(letters) - 1] = styles[style]
    return SheetDetails(hidden, paddings)


def padded(number: int, padding: str) -> str:
    """2134 under 00000 is 02134, and 201145 under 00-00-00 is 20-11-45."""
    digits = str(number).zfill(padding.count("0"))
    spare = len(digits) - padding.count("0")
    return digits[:spare] + padding.replace("0", "{}").format(*digits[spare:])


def pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A member in pieces that end between rows."""
    with archive.open(name) as member:
        rest = b""
        while piece := member.read(4 * limits.MEGABYTE):
            whole, end, rest = (rest + piece).rpartition(b"row>")
            if not end:
                whole, rest = rest, b""
            yield whole
        yield rest


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _attributes(archive: ZipFile, name: str, path: str) -> list[dict[str, str]]:
    """Of each element at `path` in a small member, without their namespaces."""
    if name not in archive.namelist() or archive.getinfo(name).file_size > 20 * limits.MEGABYTE:
        return []
    found = ElementTree.fromstring(archive.read(name)).iterfind(path)
    return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]


def _sheet_path(archive: ZipFile, sheet: str) -> str:
    sheets = _attributes(archive, "xl/workbook.xml", "{*}sheets/*")
    ids = {each.get("id") for each in sheets if each.get("name") == sheet}
    links = _attributes(archive, "xl/_rels/workbook.xml.rels", "*")
    target = next((link.get("Target", "") for link in links if link.get("Id") in ids), "")
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _padding_styles(archive: ZipFile) -> dict[bytes, str]:
    codes = {
        each.get("numFmtId"): re.sub(r'[\\"]', "", each.get("formatCode", ""))
        for each in _attributes(archive, "xl/styles.xml", "{*}numFmts/*")
    }
    styles = _attributes(archive, "xl/styles.xml", "{*}cellXfs/*") if codes else []
    formats = (codes.get(style.get("numFmtId"), "") for style in styles)
    return {b"%d" % index: code for index, code in enumerate(formats) if _PADDING.fullmatch(code)}

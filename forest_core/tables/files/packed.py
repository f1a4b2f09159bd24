"""The table inside a zip or gzip file."""

from __future__ import annotations

import gzip
import io
import lzma
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.words import quote, quoted

ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)

_GZIP_SIGNATURE = b"\x1f\x8b"
_DOCUMENT_PARTS = {"[content_types].xml", "content.xml", "xl/workbook.xml"}
# A later group is read only if there is none of an earlier: a .txt beside a .csv describes it.
_TABLE_SUFFIXES = (
    (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"),
    (".sav", ".zsav", ".dta", ".arff", ".data"),
    (".dat", ".txt", ""),
)


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    member: str | None = None
    members: tuple[str, ...] = ()  # all that may be tables, the likeliest first


def unpack(data: bytes, member: str | None = None) -> Unpacked:
    """Any other file, a workbook included, comes back as it is."""
    try:
        if data.startswith(_GZIP_SIGNATURE):
            return Unpacked(_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data))))
        if data.startswith(ZIP_SIGNATURE):
            with ZipFile(io.BytesIO(data)) as archive:
                if _DOCUMENT_PARTS.isdisjoint(map(str.lower, archive.namelist())):
                    return _from_zip(archive, member)
    except TableError:
        raise
    except ZIP_DAMAGE as error:
        raise TableError("The file is damaged or cut short. Get or save it again.") from error
    return Unpacked(data)


def _from_zip(archive: ZipFile, member: str | None) -> Unpacked:
    ranked = sorted((rank, -file.file_size, file.filename) for file, rank in _tables(archive))
    names = tuple(name for *_, name in ranked)
    if not names:
        raise TableError("The zip archive holds no table, such as a CSV or Excel file.")
    if member is not None and member not in names:
        raise TableError(f"The zip archive has no {quote(member)}, only {quoted(names)}.")
    file = archive.getinfo(member or names[0])
    if file.flag_bits & 1:
        raise TableError("The zip archive has a password. Unpack it, and use the table inside.")
    limits.check_size(file.file_size, unpacked=True)
    return Unpacked(_within_limit(archive.open(file)), file.filename, names)


def _tables(archive: ZipFile) -> list[tuple[ZipInfo, int]]:
    return [
        (file, rank)
        for file in archive.infolist()
        if not file.is_dir() and not (path := PurePosixPath(file.filename)).name.startswith(".")
        for rank, suffixes in enumerate(_TABLE_SUFFIXES)
        if path.suffix.lower() in suffixes
    ]


def _within_limit(stream: gzip.GzipFile | IO[bytes]) -> bytes:
    whole = io.BytesIO()
    with stream:
        while piece := stream.read(limits.MEGABYTE):
            limits.check_size(whole.tell() + len(piece), unpacked=True)
            whole.write(piece)
    return whole.getvalue()

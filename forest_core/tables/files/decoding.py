"""A text file's bytes as UTF-8. What is not Unicode is in its user's code page, as in Excel."""

from __future__ import annotations

import codecs
import locale
import os
import re
import sys
from collections import Counter

from forest_core.tables import limits
from forest_core.tables.errors import TableError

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
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
DAMAGE = "\ufffd"  # stands for a byte that is no letter

_LANGUAGES = {
    "cp1250": "pl cs sk hu sl hr bs ro sq sr-latn",
    "cp1251": "ru uk be bg mk sr kk ky tt mn",
    "cp1253": "el",
    "cp1254": "tr az",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lv lt",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "gb18030": "zh",
    "cp950": "zh-tw zh-hk zh-mo zh-hant",
    "cp949": "ko",
}
_CODE_PAGES = {tag: page for page, tags in _LANGUAGES.items() for tag in tags.split()}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def code_page(language: str | None) -> str:
    """The code page of a language such as "pl-PL", or else of the system's."""
    if language is None and sys.platform == "win32":
        page = locale.getencoding().replace("cp936", "gb18030")
        return page if page in _LANGUAGES else "cp1252"
    language = language or os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    parts = re.split(r"[-_.]", language.lower())
    return _CODE_PAGES.get("-".join(parts[:2])) or _CODE_PAGES.get(parts[0], "cp1252")


def likely_encoding(data: bytes, language: str | None) -> str:
    if data.isascii() and b"\0" not in data[:100]:
        return "utf-8"
    import chardet  # loading its models would delay the first picture

    # Offered more code pages, the detector mistakes files with few accents for one another.
    page, sample = code_page(language), _sample(data)
    found = chardet.detect(
        sample,
        max_bytes=len(sample),
        include_encodings=(*_UNICODE, page),
        no_match_encoding=page,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise TableError(
            "The file is not a table that can be read. "
            "Use CSV, text, Excel, ods, Parquet, SPSS, Stata or ARFF."
        )
    if found in ("ascii", "utf-8-sig"):
        return "utf-8"
    return found if found in _UNICODE else page


def _sample(data: bytes) -> bytes:
    """The accented letters that recur, so that one stray byte does not speak for the file."""
    if data.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8
    if b"\0" in data[:1000]:
        return data
    runs = Counter(re.findall(rb"[\x80-\xff]+", data[: limits.MEGABYTE]))
    return b" ".join(run for run, times in runs.items() if times > 1) or data


def as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        plain = encoding == "utf-8" and data.isascii()
        utf8 = data if plain else data.decode(encoding, "replace").encode()
    except (LookupError, UnicodeError) as error:
        raise TableError(f"There is no text encoding called {encoding}.") from error
    # Fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z.
    return utf8.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a")

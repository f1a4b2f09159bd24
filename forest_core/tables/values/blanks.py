"""The ways people write "no value"."""

from __future__ import annotations

_EXCEL_ERRORS = (
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#NV",
    "#WERT!",
)

# Blank in any column.
ALWAYS_BLANK = frozenset(
    {"", ".", "?", "??", "???", "N/A", "n/a", "N/a", "n.a.", "N.A.", "<NA>", "\\N", "NULL", "null"}
    | {"NaN", "nan", "NaT", "(blank)", "(null)", "<null>", *_EXCEL_ERRORS}
    | {"-" * length for length in range(2, 13)}
)
# Blank among numbers and dates, but among words they may mean something: a region, no garage.
_WORDS = ("na", "none", "nil", "null", "missing", "n.d.", "nd", "k.a.")
BLANK_AMONG_NUMBERS = ALWAYS_BLANK | frozenset(
    {spelling for word in _WORDS for spelling in (word, word.upper(), word.title())}
    | {"-", "–", "—", "..", "...", "…", ":", "_", "NAN"}
    | {mark * length for mark in "*#" for length in range(1, 13)}
)


def is_marker(cell: str) -> bool:
    return cell in BLANK_AMONG_NUMBERS

"""The ways people write "no value"."""

from __future__ import annotations

from collections.abc import Collection

_EXCEL_ERRORS = (
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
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
    # Statistics offices give the reason: confidential, unreliable, not applicable.
    | {form.format(flag) for form in (": {}", "[{}]", "({})") for flag in "bcdenuxzDSX"}
)


def markers_among(words: Collection[str], markers: Collection[str]) -> set[str]:
    """Which of a file's blank `markers` are also blank in a column of these words."""
    real = [word for word in words if word not in BLANK_AMONG_NUMBERS]

    def belongs(marker: str) -> bool:
        if marker == "-":
            return "+" in real
        # ND among SD and MN is a state.
        alike = sum(word.isupper() and word.isalpha() and len(word) == len(marker) for word in real)
        return marker.isupper() and alike >= max(2, len(real) / 2)

    return {*ALWAYS_BLANK, *(marker for marker in markers if not belongs(marker))}


def is_marker(cell: str) -> bool:
    return cell in BLANK_AMONG_NUMBERS

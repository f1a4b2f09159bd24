"""Find where the data ends and totals, sources and footnotes begin."""

from __future__ import annotations

import re
from statistics import median

from forest_core.tables.files.profile import Profile, Row, filled

TOTAL_WORDS = (
    r"(?:grand |sub-? ?|overall )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|totaal"
    r"|totale|totalt|total g[ée]n[ée]ral|suma|soma|razem|итого|всего|合计|合計|总计|합계"
)
TOTAL_LABEL = re.compile(rf"\W*(?:{TOTAL_WORDS})(?:\s*\(.*\))?\W*", re.IGNORECASE)
_STATISTIC = re.compile(r"(?:average|mean|median|count|min|max|all)\W*", re.IGNORECASE)
_SUMMARY_START = re.compile(rf"(?:{TOTAL_WORDS}|average|mean|median)\b", re.IGNORECASE)
_NOTE_START = re.compile(
    r"[*#†©`]|\(\d+ rows?|(?:sources?|notes?|quelle|fuente|fonte)\b.*:"
    r"|(?:generated|exported|printed|created|copyright|end of)\b",
    re.IGNORECASE,
)


def find_footer(rows: list[Row], after_gap: list[bool], profile: Profile) -> int:
    """The index in the file's last `rows` of the first that is not data."""
    if len(profile.cell_types) == 1:
        return len(rows)
    gaps = (index for index in range(2, len(rows)) if after_gap[index])
    second = next((i for i in gaps if _starts_a_table(rows[i : i + 2], profile)), len(rows))
    rows = rows[:second]
    start = len(rows)
    while start > 1 and (
        _is_narrow(rows[start - 1], profile)
        or _is_total(rows[start - 1], profile)
        or _STATISTIC.fullmatch(rows[start - 1][0])  # goes only if a surer row above it does
    ):
        start -= 1
    first = next(
        (
            index
            for index in range(start, len(rows))
            if _is_total(rows[index], profile) or _is_note(rows[index], after_gap[index], profile)
        ),
        len(rows),
    )
    if first < len(rows) and not after_gap[first] and not _is_total(rows[first], profile):
        while first > start and not _has_data(rows[first - 1], profile):
            first -= 1
    return first


def _starts_a_table(rows: list[Row], profile: Profile) -> bool:
    """New names where numbers belong, perhaps under a title: a summary below the data, say."""
    names = rows[-1] if filled(rows[0]) == 1 else rows[0]
    unseen = all(values[cell] <= 1 for cell, values in zip(names, profile.values, strict=True))
    return len(set(profile.misfits(names))) > 1 and not profile.fits(names) and unseen


def _is_narrow(row: Row, profile: Profile) -> bool:
    return filled(row) <= max(1, profile.usual_filled / 2)


def _has_data(row: Row, profile: Profile) -> bool:
    return bool(profile.fits(row) or profile.recurring(row))


def _is_total(row: Row, profile: Profile) -> bool:
    """A row of numbers whose only word is a label such as Total, unique in its column."""
    words = [(i, cell) for i, cell in enumerate(row) if profile.cell_type_of(cell) == "text"]
    if len({cell for _, cell in words}) != 1:
        return False
    column, label = words[0]
    if profile.values[column][label] > 1:
        return False
    if TOTAL_LABEL.fullmatch(label):
        return True
    # An opening word that no other row has, in a row that lacks a cell they fill.
    stands_out = column == 0 and profile.novel(row) and filled(row) < profile.usual_filled
    if stands_out and _SUMMARY_START.match(label):
        return True
    # Max may be a person and Average a grade, so these need a second sign.
    misplaced = bool(profile.misfits(row)) or filled(row) < profile.usual_filled - 1
    plain = label.lower() in ("average", "mean") and not any(row[:column])
    distinct = len(profile.values[column]) > max(5, 0.9 * profile.values[column].total())
    return bool(_STATISTIC.fullmatch(label)) and (misplaced or (plain and distinct))


def _is_note(row: Row, after_gap: bool, profile: Profile) -> bool:
    column, cell = next((i, cell) for i, cell in enumerate(row) if cell)
    if _NOTE_START.match(cell) and not profile.fits(row) and not profile.recurring(row):
        return True
    if _has_data(row, profile):
        return after_gap and cell.endswith(":")
    others = [value for value in profile.values[column] if value != cell] or [""]
    longest, is_prose = max(map(len, others)), median(value.count(" ") for value in others) >= 2
    sentence = len(cell) > 1.5 * longest and cell.count(" ") >= 3 and not is_prose
    return after_gap or sentence or bool(profile.misfits(row))
